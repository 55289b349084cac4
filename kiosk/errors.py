"""The errors that a user can put right."""

from kiosk.text import Text, plain, say


class KioskError(Exception):
    """`text` is one line that names the cause. A plain string is for what only the command line shows."""

    def __init__(self, text: Text | str) -> None:
        self.text = plain(text) if isinstance(text, str) else text
        super().__init__(say(self.text, "en"))


class Refusal(KioskError):
    """A `KioskError` worded by a key of the catalogues."""

    def __init__(self, key: str, *args: object) -> None:
        super().__init__(Text(key, args))


def text_of(error: Exception) -> Text:
    if isinstance(error, KioskError):
        return error.text
    if isinstance(error, OSError) and error.filename:
        return plain(f"{error.filename}: {error.strerror}")
    return plain(str(error))
