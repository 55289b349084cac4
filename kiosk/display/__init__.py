"""Draws the players' view in layers, and turns keys into intents."""
