"""The display's own labels."""

from kiosk import text

WORDS = {key.removeprefix("display.") for key in text.catalogue("en") if key.startswith("display.")}


def word(key: str, language: str, *args: object) -> str:
    return text.word(f"display.{key}", language, *args)
