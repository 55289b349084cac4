"""The guide that leads through aiming, focus and calibration on screen. Private."""

from kiosk.setup.guide.steps import first_start, is_due

__all__ = ["first_start", "is_due"]
