class VisionError(Exception):
    """A picture or lesson that cannot be used. The message is one line for the user."""
