class CalibrationError(Exception):
    """An alignment that failed or cannot be loaded. The message is one line for the user."""


class NewerCalibration(CalibrationError):
    """A file that a later release wrote. It is left untouched."""
