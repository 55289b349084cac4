"""The application. Private: programs use the commands, routes and files that the manual lists."""
