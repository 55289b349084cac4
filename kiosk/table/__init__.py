"""Follows the dice on the table from frame to frame. All names are private."""
