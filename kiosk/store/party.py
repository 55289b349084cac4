"""The saved parties: the players' characters, kept between fights in a file of their own."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from kiosk.errors import Refusal
from kiosk.rules.commands import Add
from kiosk.rules.lines import to_json
from kiosk.store.versioned import Json, VersionedFile

FILE_NAME = "party.json"
MAX_PARTIES, MAX_HEROES = 20, 100
Heroes = tuple[Add, ...]


@dataclass(frozen=True)
class Party:
    name: str = ""
    """Empty for the first party, until it is given one."""
    members: Heroes = ()
    retired: Heroes = ()


Parties = tuple[Party, ...]
"""Never empty. The first is the one that plays."""


def load_parties(folder: Path) -> Parties:
    return parties_file(folder).load() or (Party(),)


def change_parties(folder: Path, change: Callable[[Parties], Iterable[Party]]) -> None:
    """No other writer gets in between the reading and the saving."""

    def changed(before: Parties | None) -> Parties:
        parties = tuple(change(before or (Party(),))) or (Party(),)
        if len(parties) > MAX_PARTIES:
            raise Refusal("party.too_many", MAX_PARTIES)
        if len(parties[0].members) + len(parties[0].retired) > MAX_HEROES:
            raise Refusal("party.too_large", MAX_HEROES)
        return parties

    parties_file(folder).update(changed)


def load_party(folder: Path) -> Heroes:
    """The members of the party that plays."""
    return load_parties(folder)[0].members


def save_party(folder: Path, members: Iterable[Add]) -> None:
    change_party(folder, lambda _: members)


def change_party(folder: Path, change: Callable[[Heroes], Iterable[Add]]) -> None:
    """Of two with one name, the later stands, and a member takes the place of a retired namesake."""
    change_parties(folder, lambda all: (replace(all[0], members=tuple(change(all[0].members))), *all[1:]))


def parties_file(folder: Path) -> VersionedFile[Parties]:
    return VersionedFile(folder / FILE_NAME, _parse, _dump, migrations=[_as_one_of_several])


def _as_one_of_several(stored: Json) -> Json:
    return {"parties": [{"name": "", "members": stored["members"], "retired": []}]}


def _parse(stored: Json) -> Parties:
    return tuple(
        Party(str(party["name"]), *(tuple(map(Add.model_validate, party[key])) for key in ("members", "retired")))
        for party in stored["parties"]
    )


def _dump(parties: Parties) -> Json:
    def kept(party: Party) -> Json:
        members, retired = _by_name(party.members), _by_name(party.retired)
        away = [hero for name, hero in retired.items() if name not in members]
        return {"name": party.name, "members": list(members.values()), "retired": away}

    return {"parties": [kept(party) for party in parties]}


def _by_name(heroes: Heroes) -> dict[str, Json]:
    lasting = {"player": True, "id": None, "surprised": False, "hidden": False}
    lines = (to_json(hero.model_copy(update=lasting)) for hero in heroes)
    return {line["name"]: {key: value for key, value in line.items() if key != "do"} for line in lines}
