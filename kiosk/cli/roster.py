"""`phasetrack roster`: shows what a roster file holds, or keeps it for the GM's phone and the party."""

import argparse
import json
import sys
from pathlib import Path

from kiosk.errors import Refusal
from kiosk.rosters.creature import Creature
from kiosk.rosters.importing import MAX_BYTES, Preview, keep_import, preview_import, read_roster
from kiosk.rules.commands import Attack, Use
from kiosk.rules.dice import parse_damage
from kiosk.store.home import data_home
from kiosk.store.text_files import CODE_PAGES, read_bytes
from kiosk.text import Text, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("show", "import"), help="print the creatures, or also keep them")
    parser.add_argument(
        "file",
        type=Path,
        help="a workbook, a CSV, a zipped folder, or a file from Obsidian, Fight Club, Foundry, Improved Initiative, "
        "Open5e or 5e-bits",
    )
    parser.add_argument("--party", action="store_true", help="everyone in the file is a player")
    parser.add_argument("--json", action="store_true", help="a line of JSON for each creature")
    parser.add_argument("--encoding", choices=CODE_PAGES, help="for a file whose encoding was assumed wrongly")
    parser.add_argument(
        "--replace",
        action=argparse.BooleanOptionalAction,
        help="whether to replace a roster of this name and heroes already in the party (default: ask at a terminal, "
        "and otherwise replace)",
    )


def run(args: argparse.Namespace) -> int:
    data, read = read_bytes(args.file, MAX_BYTES), preview_import if args.action == "import" else read_roster
    try:
        preview = read(data_home(), args.file.name, data, args.party, args.encoding)
    except Refusal as error:
        raise Refusal("text.in_file", str(args.file), error.text) from error
    creatures = preview.creatures
    lines = [json.dumps(_as_json(one), ensure_ascii=False) for one in creatures] if args.json else _table(creatures)
    print(*lines, sep="\n", flush=True)
    for text in (*preview.problems, *preview.summary):
        _tell(text)
    if args.action == "import":
        print(_keep(preview, args.replace), file=sys.stderr if args.json else sys.stdout)
    return 0


def _tell(text: Text) -> None:
    print(f"phasetrack: {say(text, 'en')}", file=sys.stderr)


def _keep(preview: Preview, replace: bool | None) -> str:
    answers = [_agrees(question, replace) for question in preview.questions] or [replace is not False]
    kept = keep_import(
        data_home(), preview, replace_roster=answers[0], replace_heroes=answers[-1] or not preview.replaces_heroes
    )
    joined = f" Saved in the party: {', '.join(kept.joined)}." if kept.joined else ""
    return f'Kept as the roster "{kept.title}".{joined}'


def _agrees(question: Text, replace: bool | None) -> bool:
    """Only a person at a terminal is asked, so that a script never waits."""
    _tell(question)
    if replace is None and all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        print("Replace? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")
    print("phasetrack:", "Not replaced." if replace is False else "Replacing.", file=sys.stderr)
    return replace is not False


def _as_json(creature: Creature) -> dict[str, object]:
    extras = {
        "player": creature.player,
        "hidden": creature.hidden,
        "steps": creature.steps,
        "ap": creature.ap,
        "mental": creature.mental,
        "costs": {cost.label: cost.cost for cost in creature.costs},
        "encounter": creature.encounter,
        "hp": creature.hp,
        "ac": creature.ac,
        "spells": {attack.label: attack.spell for attack in creature.attacks if attack.spell},
        "uses": {use.label: _use_words(use) for use in creature.uses},
    }
    return {
        "name": creature.name,
        "size": creature.size,
        "count": creature.count,
        "attacks": {attack.label: parse_damage(attack.damage[0]).first_term for attack in creature.attacks},
        "initiative": creature.initiative,
        **{key: value for key, value in extras.items() if value},
    }


def _attack_words(attack: Attack) -> str:
    words = f"{attack.label} {attack.damage[0]}".removeprefix(f"{attack.damage[0]} ")
    return f"{words} ({attack.spell})" if attack.spell else words


def _use_words(use: Use) -> str:
    return f"recharge {use.on}" if use.refill == "roll" else f"{use.most}/{'day' if use.refill == 'never' else 'round'}"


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
            *([f"{creature.hp} HP"] if creature.hp else []),
            *([f"AC {creature.ac}"] if creature.ac else []),
            *([] if creature.initiative is None else [f"initiative {creature.initiative:+}"]),
            *map(_attack_words, creature.attacks),
            *(f"{use.label} ({_use_words(use)})" for use in creature.uses),
            *(f"{cost.label} costs {cost.cost}" for cost in creature.costs),
        ]
        lines.append(
            f"{creature.count:>4} x {creature.name:<{width}}  {creature.size or '?':<10}  {', '.join(details)}".rstrip()
        )
    return lines
