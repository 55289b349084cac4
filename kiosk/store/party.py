"""The saved party: the players' characters, kept between fights in a file of their own."""

from collections.abc import Callable, Iterable
from pathlib import Path

from kiosk.rules.commands import Add
from kiosk.rules.lines import parse_command, to_json
from kiosk.rules.state import Fight
from kiosk.store.versioned import Json, VersionedFile

FILE_NAME = "party.json"
Party = tuple[Add, ...]


def load_party(folder: Path) -> Party:
    return _file(folder).load() or ()


def save_party(folder: Path, members: Iterable[Add]) -> None:
    """Of two with one name, the later stands."""
    change_party(folder, lambda _: members)


def change_party(folder: Path, change: Callable[[Party], Iterable[Add]]) -> None:
    """No other writer gets in between the reading and the saving."""
    _file(folder).update(lambda party: tuple(change(party or ())))


def party_of(fight: Fight) -> Party:
    """The fight's players as they stand, with the presets that they have gathered."""
    kept = ("name", "steps", "initiative", "ap", "mental", "player", "attacks", "costs")
    players = (each for each in fight.combatants if each.player)
    return tuple(Add(size=each.size or "medium", **{key: getattr(each, key) for key in kept}) for each in players)


def _file(folder: Path) -> VersionedFile[Party]:
    return VersionedFile(folder / FILE_NAME, _parse, _dump)


def _parse(stored: Json) -> Party:
    members = [parse_command({**member, "do": "add"}) for member in stored["members"]]
    return tuple(member for member in members if isinstance(member, Add))


def _dump(party: Party) -> Json:
    lasting = {"player": True, "id": None, "surprised": False, "hidden": False}
    by_name = {member.name: to_json(member.model_copy(update=lasting)) for member in party}
    return {"members": [{k: v for k, v in each.items() if k != "do"} for each in by_name.values()]}
