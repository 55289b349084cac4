"""The console's routes. `api` is the documented surface; the others serve only our own page. Private."""
