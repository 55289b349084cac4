"""`phasetrack roster`: shows what a roster file holds, or keeps it for the GM's phone and the party."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from kiosk.errors import Refusal
from kiosk.rosters.creature import Creature
from kiosk.rosters.detect import parse_roster
from kiosk.rosters.joining import join_party
from kiosk.rosters.library import Library
from kiosk.rules.dice import parse_damage
from kiosk.store.home import data_home
from kiosk.store.text_files import read_file
from kiosk.text import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("show", "import"), help="print the creatures, or also keep them")
    parser.add_argument(
        "file", type=Path, help="a typed CSV, or an Open5e, 5e-bits, Foundry, Improved Initiative or Obsidian file"
    )
    parser.add_argument("--party", action="store_true", help="everyone in the file is a player")
    parser.add_argument("--json", action="store_true", help="a line of JSON for each creature")


def run(args: argparse.Namespace) -> int:
    library = Library(data_home())
    text, assumed = read_file(args.file)
    try:
        roster = parse_roster(text, library.everyone)
    except Refusal as error:
        raise Refusal("text.in_file", str(args.file), error.text) from error
    creatures = [replace(creature, player=creature.player or args.party) for creature in roster.creatures]
    kept = _keep(library, args.file.stem, creatures) if args.action == "import" else None
    lines = [json.dumps(_as_json(one), ensure_ascii=False) for one in creatures] if args.json else _table(creatures)
    print(*lines, sep="\n")
    for problem in filter(None, [*roster.problems, assumed]):
        print(f"phasetrack: {say(problem, 'en')}", file=sys.stderr)
    if kept:
        print(kept, file=sys.stderr if args.json else sys.stdout)
    return 0


def _keep(library: Library, title: str, creatures: list[Creature]) -> str:
    title = library.save(title, creatures)
    joined = join_party(data_home(), creatures)
    return f'Kept as the roster "{title}".' + (f" Saved in the party: {', '.join(joined)}." if joined else "")


def _as_json(creature: Creature) -> dict[str, object]:
    extras = {
        "player": creature.player,
        "hidden": creature.hidden,
        "steps": creature.steps,
        "ap": creature.ap,
        "mental": creature.mental,
        "costs": {cost.label: cost.cost for cost in creature.costs},
        "encounter": creature.encounter,
    }
    return {
        "name": creature.name,
        "size": creature.size,
        "count": creature.count,
        "attacks": {attack.label: parse_damage(attack.damage[0]).first_term for attack in creature.attacks},
        "initiative": creature.initiative,
        **{key: value for key, value in extras.items() if value},
    }


def _table(creatures: list[Creature]) -> list[str]:
    width = max(len(creature.name) for creature in creatures)
    lines, encounter = [], ""
    for creature in creatures:
        if creature.encounter != encounter:
            encounter = creature.encounter
            lines.append(f"{encounter or 'Others'}:")
        details = [
            *(word for word, holds in (("player", creature.player), ("hidden", creature.hidden)) if holds),
            *([f"{creature.ap} AP"] if creature.ap else []),
            *(f"{attack.label} {attack.damage[0]}".removeprefix(f"{attack.damage[0]} ") for attack in creature.attacks),
            *(f"{cost.label} costs {cost.cost}" for cost in creature.costs),
        ]
        lines.append(
            f"{creature.count:>4} x {creature.name:<{width}}  {creature.size or '?':<10}  {', '.join(details)}".rstrip()
        )
    return lines
