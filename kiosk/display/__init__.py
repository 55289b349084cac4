"""The window: a view becomes a picture, and keys become intents. Private."""
