from enum import StrEnum


class Fault(StrEnum):
    NONE = "none"
    UNPLUGGED = "unplugged"
    STALLED = "stalled"
    FROZEN = "frozen"
    GARBAGE = "garbage"
