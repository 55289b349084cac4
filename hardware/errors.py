from hardware.health import Status


class HardwareError(Exception):
    """A device that is absent or misbehaving. The message is one line for the user."""

    def __init__(self, message: str, status: Status = Status.ABSENT) -> None:
        super().__init__(message)
        self.status = status
