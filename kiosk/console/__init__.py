"""The GM's phone page and the players' link, served from the kiosk's process. All names here are private."""
