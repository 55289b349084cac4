"""The guide's words."""

from kiosk import text


def word(key: str, language: str, *args: object) -> str:
    return text.word(f"guide.{key}", language, *args)
