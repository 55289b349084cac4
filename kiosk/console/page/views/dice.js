// Each read as a card, and the sheet in which one is put right.
import { classes, h, range, tags, useState } from "../dom.js";
import { CloseUp, isSeen } from "../parts/close-up.js";
import {
  Button,
  Chips,
  Choice,
  CounterPad,
  Gone,
  NumberPad,
  Section,
  Sheet,
  Toggle,
  thenClose,
} from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { intend, reassure } from "../send.js";
import { entryOf, openSheet, page } from "../store.js";
import { t } from "../words.js";

const { b, div, h2, p, small, span } = tags;
const KINDS = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];

const facesOf = (kind) => (kind === "d100" ? range(10, 100, 10) : range(1, Number(kind.slice(1))));

export function DieCard(die, sheet = DieSheet) {
  const note = die.doubt ?? die.hint ?? (die.corrected && t("corrected"));
  return Button(
    [
      CloseUp(die),
      b({ class: "value" }, die.value, (die.doubt || die.value === null) && "?"),
      span({ class: "about" }, span({ class: "name" }, die.label), note && small(null, note)),
    ],
    () => openSheet(sheet, { id: die.id }),
    { class: classes("die", die.doubt && "doubtful", die.role), key: die.id },
  );
}

export function DiceCards() {
  const { dice, count, camera, traits } = page();
  const cards = (...roles) => dice.filter((die) => roles.includes(die.role)).map((die) => DieCard(die));
  const [counters, others] = [cards("proposed"), cards("ignored", "other")];
  return [
    div(
      { class: "row" },
      h2({ class: "grow", role: "status" }, count),
      Button([Icon("plus"), t("missed")], () => openSheet(MissedSheet, { at: null })),
    ),
    counters.length
      ? div({ class: "dice" }, counters)
      : p({ class: "empty" }, t(camera ? "counters-out" : "counters-by-hand")),
    traits.costs &&
      dice.some((die) => die.role === "proposed" && !die.owner) &&
      p({ class: "muted" }, t("nameless-points")),
    others.length > 0 && Section(t("not-counted"), div({ class: "dice" }, others)),
  ];
}

function owners() {
  const { track } = page();
  const leaders = track.entries.filter(
    (entry) => !entry.anonymous && !entry.lair && (entry.shares || entry.id) === entry.id,
  );
  return leaders.map((entry) => [entry.id, entry.group || entry.name]);
}

export function DieSheet({ id }) {
  const { dice, traits, casters, mental } = page();
  const die = dice.find((one) => one.id === id);
  if (!die) return h(Gone);
  const named = owners();
  const ignored = die.role === "ignored";
  const assign = (owner) => thenClose(intend("Assign", { mark: id, owner }));
  return Sheet(
    { title: die.label },
    div({ class: "row" }, CloseUp(die), p({ class: "grow" }, die.doubt ?? die.hint ?? t("tap-the-number"))),
    named.length > 0 &&
      Section(
        t("whose"),
        Choice(t("whose"), [...named, [null, t("nobody")]], entryOf(die.owner)?.anonymous ? null : die.owner, assign),
      ),
    Section(
      t("shows"),
      CounterPad(traits.values, die.value, (value) => thenClose(intend("Correct", { mark: id, value }))),
    ),
    Chips(
      traits.pools &&
        die.role === "proposed" &&
        casters.includes(die.owner) &&
        Toggle(t("mental-round"), mental.includes(die.owner), (on) =>
          intend("SetPool", { owner: die.owner, pool: on ? "mental" : "physical" }),
        ),
      Button(t(ignored ? "count-it" : "ignore"), () => thenClose(intend("Ignore", { mark: id }))),
      isSeen(die) && Button(t("teach-this"), () => openSheet(TeachSheet, { id })),
    ),
  );
}

export function MissedSheet({ at }) {
  const [owner, setOwner] = useState(null);
  const named = page()
    .due.filter((due) => !due.anonymous)
    .map(({ id, name }) => [id, name]);
  return Sheet(
    { title: t("missed-counter") },
    named.length > 0 && Section(t("whose"), Choice(t("whose"), [...named, [null, t("nobody")]], owner, setOwner)),
    Section(
      t("shows"),
      CounterPad(page().traits.values, null, (value) => thenClose(intend("AddDie", { at, value, owner }))),
    ),
  );
}

export function TeachSheet({ id }) {
  const die = page().dice.find((one) => one.id === id);
  const [kind, setKind] = useState(die?.kind ?? "d6");
  if (!die) return h(Gone);
  const teach = async (value) => {
    if (await intend("Teach", { mark: id, kind, value })) reassure(t("taught", kind, value));
  };
  return Sheet(
    { title: t("teach") },
    div({ class: "row" }, CloseUp(die), p({ class: "grow" }, t("teach-how"))),
    Section(
      t("kind"),
      Choice(
        t("kind"),
        KINDS.map((one) => [one, one]),
        kind,
        setKind,
      ),
    ),
    Section(t("shows"), NumberPad({ values: facesOf(kind), onPick: teach })),
  );
}
