"""The guide's words, in English and Russian. A newline starts a line on screen."""

WORDS: dict[str, tuple[str, str]] = {
    "aim.title": ("1 of 3: aim", "1 из 3: наведение"),
    "aim": (
        "Point the projector at the map, and focus it.\nMove the camera until it sees all four blinking marks.",
        "Направьте проектор на карту и сфокусируйте его.\nДвигайте камеру, пока она не увидит все мигающие метки.",
    ),
    "aim.some": ("The camera makes out {0} of the 4 marks", "Камера различает меток: {0} из 4"),
    "aim.far": (
        "All 4 marks are in view, but small: bring the camera closer",
        "Видны все 4 метки, но мелко: опустите камеру",
    ),
    "aim.good": ("The camera sees all 4 marks", "Камера видит все 4 метки"),
    "focus.title": ("2 of 3: focus", "2 из 3: резкость"),
    "focus": (
        "Put a few dice in the middle of the table.\nIf the lens has a focus ring, turn it until the bar is longest.",
        "Положите несколько костей в середину стола.\nЕсли на объективе есть кольцо, крутите его, пока полоса растёт.",
    ),
    "focus.bare": ("Nothing to focus on yet", "Пока не на что наводиться"),
    "focus.soft": ("Not sharp yet", "Пока нерезко"),
    "focus.good": ("Sharp", "Резко"),
    "align.title": ("3 of 3: calibrate", "3 из 3: калибровка"),
    "align": (
        "Lay out a map with one-inch squares, and take everything off it.\n"
        "Stripes will flash for up to half a minute. Keep hands away.",
        "Постелите карту с дюймовой сеткой и уберите с неё всё.\n"
        "До полуминуты будут мигать полосы. Не держите руки над столом.",
    ),
    "align.failed": ("That did not work. Put this right, and try again:", "Не получилось. Исправьте и повторите:"),
    "done.title": ("Ready to play", "Можно играть"),
    "done": (
        "Put a die beside each mini, and press Enter to start the round.\nH shows the keys. C calibrates again.",
        "Положите кость у каждой фигурки и нажмите Enter, чтобы начать раунд.\nH — клавиши. C — новая калибровка.",
    ),
    "done.good": ("Aligned, and saved", "Совмещено и сохранено"),
    "done.small": (
        "Aligned, but dice will be only {0} pixels wide: lower the camera",
        "Совмещено, но кость займёт лишь {0} пикселей: опустите камеру",
    ),
    "camera.waiting": ("Looking for the camera…", "Ищу камеру…"),
    "camera.failing": (
        "No camera. Plug it in, or skip and play by hand:",
        "Нет камеры. Подключите её или играйте вручную:",
    ),
    "key.next": ("next", "дальше"),
    "key.back": ("back", "назад"),
    "key.refocus": ("autofocus", "автофокус"),
    "key.language": ("Русский", "English"),
    "key.skip": ("skip the set-up", "пропустить настройку"),
}


def word(key: str, language: str, *args: object) -> str:
    return WORDS[key][language == "ru"].format(*args)
