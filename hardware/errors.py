class HardwareError(Exception):
    """A device that is absent or misbehaving. The message is one line for the user."""
