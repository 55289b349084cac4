"""The first-start guide: aiming, focus and calibration, on screen."""

from kiosk.setup.guide.steps import first_start, is_due

__all__ = ["first_start", "is_due"]
