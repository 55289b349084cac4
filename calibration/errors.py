class CalibrationError(Exception):
    """An alignment that failed. The message is one line for the user."""
