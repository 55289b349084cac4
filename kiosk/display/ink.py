"""The former name of `sprites`."""

from kiosk.display.sprites import *  # noqa: F403
