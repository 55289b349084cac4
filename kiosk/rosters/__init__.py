"""Roster files in, creatures out: `detect` picks one adapter for each format. All names here are private."""
