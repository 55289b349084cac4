class CalibrationError(Exception):
    """An alignment that failed or cannot be loaded. The message is one line for the user."""
