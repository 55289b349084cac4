"""The usual conditions and spells."""

from dataclasses import dataclass

from kiosk.text import Text

DURATIONS = ("1 round", "2 rounds", "3 rounds", "1 minute", "10 minutes")


@dataclass(frozen=True, slots=True)
class EffectPreset:
    key: str
    steps: int = 0
    duration: str | None = None
    """How long it usually lasts, to be offered first."""
    concentration: bool = False
    """Its owner concentrates on it, and is reminded to check when damaged."""

    @property
    def text(self) -> Text:
        return Text(f"effect.{self.key}")


_CONDITIONS = (
    "blinded", "charmed", "deafened", "exhausted", "frightened", "grappled", "incapacitated", "invisible", "paralyzed",
    "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
)  # fmt: skip
CONDITIONS = tuple(map(EffectPreset, _CONDITIONS))
SPELLS = (
    EffectPreset("concentrating", concentration=True),
    EffectPreset("bless", duration="1 minute"),
    EffectPreset("haste", steps=-1, duration="1 minute"),
    EffectPreset("slow", steps=1, duration="1 minute"),
    EffectPreset("rage", duration="1 minute"),
)
EFFECT_PRESETS = (*SPELLS, *CONDITIONS)
