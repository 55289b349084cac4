"""Renders training data and trains the networks. Needs the `train` extra; the kiosk never imports it. Private."""
