"""The HTTP routes. The server serves the `routes` of every module here."""
