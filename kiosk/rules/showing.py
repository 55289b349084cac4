"""The old name of `tracks`."""

from kiosk.rules.tracks import track as track
