"""The keyboard's menus. Digits, or a clicker's buttons alone, reach everything in them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from kiosk.errors import Refusal
from kiosk.model import intents
from kiosk.model.view import Mark
from kiosk.rules import commands as rules
from kiosk.rules.dice import LADDER
from kiosk.rules.offers import SYSTEM_OPTIONS, choices
from kiosk.rules.track import Entry
from kiosk.session.advancing import with_closing
from kiosk.session.dice.situation import Situation, id_of
from kiosk.session.keyboard import actor_of
from kiosk.session.steps import MENU, Action, AskNumber, Menu, Play, Step
from kiosk.store.fights import Saved
from kiosk.text import Text, plain
from vision.reading import Box, Kind, values_of

ZONE_DICE = 6
"""The side of a zone marked from the keyboard, in die widths."""
DURATIONS = ("1 round", "2 rounds", "3 rounds", "1 minute")


def _page(title: Text, options: Iterable[Action], mark: Mark | None = None) -> Menu:
    return Menu(MENU, title, (*options, Action(Text("menu.close"))), id_of(mark))


def _do(key: str, *commands: rules.Command) -> Action:
    return Action(Text(key), Play(commands))


def _tick(text: Text, on: bool) -> Text:
    return Text("menu.on" if on else "menu.off", (text,))


@dataclass(frozen=True)
class Menus:
    situation: Situation
    selected: Mark | None
    saved: Callable[[], list[Saved]]
    has_party: Callable[[], bool]

    def main(self) -> Menu:
        scene, options = self.situation.scene, []
        if scene.track.acting:
            options.append(Action(Text("menu.action"), self.action))
        if self.selected:
            options.append(Action(Text("menu.die", (self.selected.label,)), partial(self.die, self.selected)))
        options.append(Action(Text("menu.add"), self._add))
        if scene.track.entries:
            options.append(Action(Text("menu.combatant"), self._combatants))
        options += [Action(Text("menu.undo"), intents.Undo()), Action(Text("menu.redo"), intents.Redo())]
        options += [Action(Text("menu.fight"), self._fight), Action(Text("menu.table"), self._table)]
        return _page(Text("menu.main"), options)

    def die(self, mark: Mark) -> Menu:
        options = [
            Action(Text("menu.value"), partial(self._values, partial(intents.Correct, mark.id), mark)),
            Action(Text("menu.count" if mark.role == "ignored" else "owner.ignore"), intents.Ignore(mark.id)),
            Action(Text("menu.owner"), self.owner),
        ]
        if mark.box and mark.colour:
            zones = (*self.situation.scene.zones, Box.around(mark.box.centre, ZONE_DICE * mark.box.size))
            options.append(Action(Text("menu.zone"), intents.SetZones(zones)))
            options.append(Action(Text("menu.teach"), partial(self._teach, mark)))
        return _page(mark.label, options, mark)

    def owner(self) -> Menu:
        scene, mark = self.situation.scene, self.situation.mark(id_of(self.selected))
        holders = [entry for entry in scene.track.entries if entry.shares == entry.id and not entry.hidden]
        holders = [entry for entry in holders if entry.id in scene.dues or entry.status not in ("out", "done")]
        options = [Action(scene.name(entry.id), intents.Assign(mark.id, entry.id)) for entry in holders]
        options.append(Action(Text("owner.nobody"), intents.Assign(mark.id, None)))
        return _page(Text("ask.owner", (mark.label, mark.value or "?")), options, mark)

    def action(
        self,
        who: Entry | None = None,
        bonus: bool = False,
        object: bool = False,
        restrain: rules.Restraint | None = None,
    ) -> Menu:
        scene = self.situation.scene
        who = who or actor_of(self.situation, self.selected)
        if who is None or who.hidden:
            raise Refusal("refused.nobody_acting")
        options = []
        if scene.traits.actions:
            again = partial(self.action, who)
            options.append(Action(_tick(Text("menu.bonus"), bonus), partial(again, not bonus, object, restrain)))
            options.append(Action(_tick(Text("menu.object"), object), partial(again, bonus, not object, restrain)))
        offered = choices(scene.fight, who.id, bonus, object, restrain)
        if scene.traits.restraint and any(choice.key == "attack" for choice in offered):
            steps: list[rules.Restraint | None] = [None, "d10", "d8", "d6", "d4"]
            title = Text("menu.restrain")
            lower = partial(self.action, who, bonus, object, steps[(steps.index(restrain) + 1) % len(steps)])
            options.append(Action(Text("pair", (title, restrain)) if restrain else _tick(title, False), lower))
        for choice in offered:
            name = plain(choice.label) if choice.label not in ("", *LADDER) else Text(f"action.{choice.key}")
            note = f"{choice.detail} → {choice.die}" if choice.die not in (None, "any") else choice.detail
            play = partial(with_closing, scene.fight, (choice.command,))
            options.append(Action(Text("joined", (name, note.strip())) if note else name, play))
        if scene.traits.costs:
            options += self._point_actions(who)
        return _page(Text("menu.action_of", (self._name(who),)), options)

    def _point_actions(self, who: Entry) -> Iterator[Action]:
        def repeated(cost: int) -> Step:
            return Play((rules.Chain(id=who.id, actions=(rules.Cost(cost=cost),), repeat=True),))

        def mental(cost: int) -> Step:
            return Play((rules.Act(id=who.id, cost=cost, pool="mental"),))

        yield Action(Text("menu.keep_on"), AskNumber(Text("ask.cost"), repeated))
        if self.situation.scene.fight.options.mixed:
            yield Action(Text("menu.mental_action"), AskNumber(Text("ask.cost"), mental))

    def _name(self, who: Entry) -> Text:
        labels = (mark.label for mark in self.situation.marks if mark.owner == who.id and who.anonymous)
        return next(labels, plain(who.name))

    def _add(self) -> Menu:
        dues = [due for due in self.situation.scene.dues.values() if not due.hidden]
        owners = [(plain(due.name), due.id) for due in dues] + [(Text("owner.nobody"), None)]
        pages = [(name, self._values(partial(intents.AddDie, None, owner=id), None)) for name, id in owners]
        return _page(Text("menu.owner"), (Action(*each) for each in pages)) if dues else pages[0][1]

    def _values(self, then: Callable[[int], Step], mark: Mark | None) -> Menu:
        traits = self.situation.scene.traits
        options = [Action(plain(str(value)), then(value)) for value in range(1, int(traits.counter_kinds[-1][1:]) + 1)]
        if not traits.single_digit:
            options.append(Action(Text("menu.type"), AskNumber(Text("ask.value"), then, mark=id_of(mark))))
        return _page(Text("ask.value"), options, mark)

    def _teach(self, mark: Mark) -> Menu:
        def faces(kind: Kind) -> Menu:
            options = (Action(plain(str(value)), intents.Teach(mark.id, kind, value)) for value in values_of(kind))
            return _page(Text("ask.value"), options, mark)

        kinds: tuple[Kind, ...] = ("d4", "d6", "d8", "d10", "d12", "d20", "d100")
        return _page(Text("menu.teach"), (Action(plain(kind), partial(faces, kind)) for kind in kinds), mark)

    def _combatants(self) -> Menu:
        entries = [entry for entry in self.situation.scene.track.entries if not entry.hidden]
        entries.sort(key=lambda entry: self.selected is None or entry.shares != self.selected.owner)
        options = (Action(self._name(entry), partial(self._combatant, entry)) for entry in entries)
        return _page(Text("menu.combatant"), options)

    def _combatant(self, who: Entry) -> Menu:
        scene, options = self.situation.scene, []
        if who.readied or who.status == "acting":
            options.append(Action(Text("menu.action"), partial(self.action, who)))
        if scene.traits.knockback and who.counter is not None:
            options.append(_do("menu.knock", rules.Knock(id=who.id)))
        if scene.traits.costs:
            options += self._points(who)
        effects = [_do(f"for.{d}", rules.Effect(id=who.id, label="*", duration=d)) for d in DURATIONS]
        effects += [
            Action(Text("menu.dispel", (e.label,)), Play((rules.Dispel(id=who.id, label=e.label),)))
            for e in who.effects
        ]
        options.append(Action(Text("menu.effect"), _page(Text("menu.effect"), effects)))
        tied = [e.id for e in scene.track.entries if e.counter == who.counter is not None and e.id != who.id]
        if tied:
            options.append(_do("menu.first", rules.Order(names=(who.id, *tied))))
        if who.group:
            options.append(_do("menu.split", rules.Change(id=who.id, group="")))
        options.append(Action(_tick(Text("menu.down"), who.down), Play((rules.Change(id=who.id, down=not who.down),))))
        surprise = Play((rules.Change(id=who.id, surprised=not who.surprised),))
        options.append(Action(_tick(Text("menu.surprised"), who.surprised), surprise))
        options += [_do("menu.hide", rules.Change(id=who.id, hidden=True)), _do("menu.remove", rules.Remove(id=who.id))]
        return _page(self._name(who), options)

    def _points(self, who: Entry) -> Iterator[Action]:
        scene = self.situation.scene
        physical = AskNumber(Text("menu.points"), lambda n: Play((rules.Change(id=who.id, ap=n),)))
        mental = AskNumber(Text("menu.mental_points"), lambda n: Play((rules.Change(id=who.id, mental=n),)))
        yield from (Action(physical.text, physical), Action(mental.text, mental))
        if scene.traits.pools and who.id in scene.dues:
            on = who.id in scene.round.edits.mental
            yield Action(_tick(Text("menu.mental_round"), on), intents.SetPool(who.id, "physical" if on else "mental"))
        yield _do("action.cancel", rules.Cancel(id=who.id))

    def _fight(self) -> Menu:
        scene = self.situation.scene
        options = [Action(Text("menu.new"), self._systems), Action(Text("menu.resume"), self._paused)]
        if scene.fight.open:
            options.append(
                _do("menu.drop", rules.Drop()) if scene.traits.costs else _do("menu.end", rules.End(override=True))
            )
        if not any(entry.lair for entry in scene.track.entries):
            options.append(_do("menu.lair", rules.Add(name="Lair", lair=scene.traits.lair)))
        # Always listed, or its presence would give the hidden away.
        reveal = (rules.Change(id=entry.id, hidden=False) for entry in scene.track.entries if entry.hidden)
        options.append(_do("menu.reveal", *reveal))
        options.append(Action(_tick(Text("menu.veil"), scene.track.veiled), intents.Toggle("track")))
        return _page(Text("menu.fight"), options)

    def _systems(self) -> Menu:
        def start(name: str) -> Menu:
            defaults = {option: values[0] for option, values in SYSTEM_OPTIONS[name].items()}  # type: ignore[index]
            return self._new_fight(name, defaults)

        return _page(Text("menu.new"), (Action(Text(f"rules.{name}"), partial(start, name)) for name in SYSTEM_OPTIONS))

    def _new_fight(self, name: str, chosen: Mapping[str, bool | str]) -> Menu:
        options = [Action(Text("menu.start"), intents.NewFight(name, chosen, party=False))]
        if self.has_party():
            options.append(Action(Text("menu.start_party"), intents.NewFight(name, chosen)))
        for option, values in SYSTEM_OPTIONS[name].items():  # type: ignore[index]
            value, title = chosen[option], Text(f"option.{option}")
            following = {**chosen, option: values[(values.index(value) + 1) % len(values)]}
            text = _tick(title, value) if isinstance(value, bool) else Text("pair", (title, Text(f"option.{value}")))
            options.append(Action(text, partial(self._new_fight, name, following)))
        return _page(Text(f"rules.{name}"), options)

    def _paused(self) -> Menu:
        paused = [saved for saved in self.saved() if not saved.open]
        texts = (
            Text("menu.paused", (plain(s.title) if s.title else Text(f"rules.{s.rules}"), s.round)) for s in paused
        )
        options = (Action(text, intents.ResumeFight(saved.id)) for text, saved in zip(texts, paused, strict=True))
        return _page(Text("menu.resume"), options)

    def _table(self) -> Menu:
        lifts = _page(
            Text("menu.lift"), (Action(Text(f"lift.{lift}"), intents.SetLift(lift)) for lift in intents.LIFTS)
        )
        phone = (
            Action(Text("menu.qr"), intents.Toggle("qr")),
            Action(Text("menu.phone_access"), intents.Toggle("phone")),
            Action(Text("menu.unpair"), intents.Unpair()),
        )
        options = (
            Action(Text("menu.lift"), lifts),
            Action(Text("menu.align"), intents.Calibrate()),
            Action(Text("menu.clear_zones"), intents.SetZones(())),
            Action(Text("menu.phone"), _page(Text("menu.phone"), phone)),
            Action(Text("menu.language"), intents.Toggle("language")),
            Action(Text("menu.help"), intents.Toggle("help")),
            Action(Text("menu.quit"), intents.Quit()),
        )
        return _page(Text("menu.table"), options)
