"""Why a command is refused, in the table's two languages."""

from kiosk.errors import KioskError

_REASONS = {
    "not_started": ("a fight must open with `start`", "бой должен начинаться с команды `start`"),
    "started": ("the fight has already started", "бой уже начат"),
    "foreign_option": ("{rules} has no option `{option}`", "в системе {rules} нет настройки `{option}`"),
    "foreign_command": ("`{do}` is not part of these rules", "в этих правилах нет команды `{do}`"),
    "no_undo": ("there is nothing to undo", "отменять нечего"),
    "no_redo": ("there is nothing to redo", "возвращать нечего"),
    "unknown": ("nobody called {name} is in the fight", "в бою нет участника {name}"),
    "taken": ("{name} is already in the fight", "{name} уже в бою"),
    "crowd": ("a fight holds at most {limit} combatants", "в бою не больше {limit} участников"),
    "many_effects": ("a fight holds at most {limit} effects", "в бою не больше {limit} эффектов"),
    "many_actions": ("a round holds at most {limit} actions", "в раунде не больше {limit} действий"),
    "round_open": ("the round has already begun", "раунд уже начат"),
    "round_closed": ("no round is under way", "раунд ещё не начат"),
    "roll_missing": ("a roll is missing: {name}", "не хватает броска: {name}"),
    "roll_not_due": ("no roll is due for {name}", "{name} сейчас не бросает"),
    "cannot_show": ("{name} rolls a {die}, which cannot show {value}", "{name}: на {die} не бывает {value}"),
    "turns_left": ("turns are left: {name}", "ещё не ходили: {name}"),
    "out_of_turn": ("{name} is acting out of turn", "{name} ходит вне очереди"),
    "no_counter": ("{name} has no counter on the table", "{name}: счётчика нет на столе"),
    "not_readied": ("{name} has no readied action", "{name}: нет подготовленного действия"),
    "ready_again": ("a readied action cannot be Ready again", "подготовленное действие нельзя подготовить снова"),
    "no_restraint": ("restrained attacks are not in play", "сдержанные атаки не используются"),
    "not_melee": ("only a melee weapon attack can be restrained", "сдержать можно только атаку оружием ближнего боя"),
    "restrain_up": ("restraint cannot raise a die to {die}", "сдержанная атака не повышает кость до {die}"),
    "bad_mount": ("{name} cannot carry that rider", "{name} не может нести этого всадника"),
    "no_effect": ("there is no effect called {label}", "нет эффекта {label}"),
    "bad_damage": ("{text} is not damage such as 1d8+3", "{text} не похоже на урон вида 1к8+3"),
    "huge_damage": (
        "{text} is too large: at most {count} dice of {sides} sides",
        "{text}: слишком много, не больше {count} костей по {sides} граней",
    ),
    "bad_duration": (
        "{text} is not a duration such as 2 rounds or 1 minute",
        "{text} не похоже на длительность вида «2 раунда» или «1 минута»",
    ),
    "no_ap": ("{name} needs base action points (`ap`)", "{name}: нужны базовые очки действия (`ap`)"),
    "no_cost": ("the action needs a cost", "у действия должна быть цена"),
    "no_mental": ("{name} has no mental points", "{name}: нет ментальных очков"),
    "mixing": (
        "{name} has a {pool} round, and mixing is refused",
        "{name}: нельзя смешивать ментальные и физические действия в одном раунде",
    ),
    "keeps_pool": (
        "{name} has a {pool} action running on, which keeps its pool",
        "{name}: начатое действие оплачивается теми же очками",
    ),
    "no_rounds": ("the continuous clock has no rounds", "у непрерывного времени нет раундов"),
    "nothing_under_way": ("{name} has no action under way", "{name}: нет начатого действия"),
    "nothing_to_repeat": ("{name} has no action to repeat", "{name}: повторять нечего"),
}


class RuleError(KioskError):
    """A refused command. If `overridable`, the same command goes through with `override` set."""

    def __init__(self, reason: str, *, overridable: bool = False, **details: object) -> None:
        self.reason = reason
        self.overridable = overridable
        self._details = details
        super().__init__(self.text("en"))

    def text(self, language: str) -> str:
        english, russian = _REASONS[self.reason]
        return (russian if language == "ru" else english).format(**self._details)


def insist(holds: bool, override: bool, reason: str, **details: object) -> None:
    """Refuse, unless the rule holds or the GM overrides it."""
    if not holds and not override:
        raise RuleError(reason, overridable=True, **details)
