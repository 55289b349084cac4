"""What the GM can do now, asked in the same words of every rule system. Each offer comes with its commands."""

from kiosk.rules.offers.effect_presets import CONDITIONS, DURATIONS, EFFECT_PRESETS, SPELLS, EffectPreset
from kiosk.rules.offers.hits import (
    HitOffer,
    damage,
    healing,
    hits,
    knockable,
    knockback,
    last_hits,
    likely_hits,
    movable,
    restraints,
)
from kiosk.rules.offers.joining import as_hero, grouped_with, lair, numbered
from kiosk.rules.offers.reminders import Answer, Reminder, reminders
from kiosk.rules.offers.rolls import RollDue, correction, hidden_rolls, kiosk_roll, rolls_due, with_awaited_rolls
from kiosk.rules.offers.turns import (
    chain_preview,
    choices,
    end_early,
    finish_turn,
    next_commands,
    reordered,
    traits,
    with_closing,
)
from kiosk.rules.systems import SYSTEMS
from kiosk.rules.systems.base import Choice, Traits
from kiosk.rules.tracks import result

SYSTEM_OPTIONS = {rules: dict(system.OPTIONS) for rules, system in SYSTEMS.items()}

__all__ = [
    "CONDITIONS", "DURATIONS", "EFFECT_PRESETS", "SPELLS", "SYSTEM_OPTIONS", "Answer", "Choice", "EffectPreset",
    "HitOffer", "Reminder", "RollDue", "Traits", "as_hero", "chain_preview", "choices", "correction", "damage",
    "end_early", "finish_turn", "grouped_with", "healing", "hidden_rolls", "hits", "kiosk_roll", "knockable",
    "knockback", "lair", "last_hits", "likely_hits", "movable", "next_commands", "numbered", "reminders", "reordered",
    "restraints", "result", "rolls_due", "traits", "with_awaited_rolls", "with_closing",
]  # fmt: skip
