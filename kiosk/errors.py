class KioskError(Exception):
    """Something the user can put right. The message is one line that names the cause."""
