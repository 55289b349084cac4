"""The saved party: the players' characters, kept between fights in a file of their own."""

import json
from collections.abc import Iterable
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.rules.commands import Add
from kiosk.rules.lines import parse_command, to_json
from kiosk.rules.state import Fight
from kiosk.store.files import unused_name, write_atomically
from kiosk.store.text import parse_json, read_text

VERSION = 1
FILE_NAME = "party.json"


class _DamagedPartyError(KioskError):
    pass


def load_party(folder: Path) -> tuple[Add, ...]:
    path = folder / FILE_NAME
    if not path.exists():
        return ()
    try:
        stored = parse_json(read_text(path))
        version = stored["version"]
        if version <= VERSION:
            members = [parse_command({**member, "do": "add"}) for member in stored["members"]]
            return tuple(member for member in members if isinstance(member, Add))
    except (KioskError, KeyError, TypeError) as error:
        cause = str(error).removeprefix(f"{path}: ") if isinstance(error, KioskError) else "it holds no party"
        raise _DamagedPartyError(f"{path}: the saved party cannot be read ({cause}); save it again") from error
    raise KioskError(f"{path} was saved by a newer phasetrack (format {version}); upgrade to use it")


def save_party(folder: Path, members: Iterable[Add]) -> None:
    """A damaged file is set aside, and a newer one refused. Of two with one name, the later stands."""
    path = folder / FILE_NAME
    try:
        load_party(folder)
    except _DamagedPartyError:
        path.replace(unused_name(path, "damaged"))
    lasting = {"player": True, "id": None, "surprised": False, "hidden": False}
    by_name = {member.name: to_json(member.model_copy(update=lasting)) for member in members}
    stored = {
        "version": VERSION,
        "members": [{k: v for k, v in each.items() if k != "do"} for each in by_name.values()],
    }
    write_atomically(path, json.dumps(stored, ensure_ascii=False, indent=1).encode() + b"\n")


def party_of(fight: Fight) -> tuple[Add, ...]:
    """The fight's players as they stand, with the presets that they have gathered."""
    kept = ("name", "steps", "initiative", "ap", "mental", "player", "attacks", "costs")
    players = (each for each in fight.combatants if each.player)
    return tuple(Add(size=each.size or "medium", **{key: getattr(each, key) for key in kept}) for each in players)
