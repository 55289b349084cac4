"""The kiosk's prompts, questions and notices, in English and Russian."""

from kiosk.app.view import Text

PHRASES: dict[str, tuple[str, str]] = {
    "plain": ("{0}", "{0}"),
    "counter": ("counter", "счётчик"),
    "count": ("Counters: {0}", "Счётчиков: {0}"),
    "count.dropped": ("{0} counters; last round {1}", "Счётчиков: {0}; в прошлом раунде {1}"),
    "die": ("{0} {1}", "{0} {1}"),
    "colour.red": ("red", "красный"),
    "prompt.counters": ("Counters out", "Выставьте счётчики"),
    "doubt.unsure": ("not sure of this one", "не уверен в значении"),
}


def say(text: Text, language: str) -> str:
    english, russian = PHRASES[text.key]
    words = (say(arg, language) if isinstance(arg, Text) else arg for arg in text.args)
    return (russian if language == "ru" else english).format(*words)
