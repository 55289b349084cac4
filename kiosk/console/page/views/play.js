// The main view: the dice to confirm, or the turn to play.
import { h, tags, useState } from "../dom.js";
import { Button, Chips, Choice, CounterPad, Gone, Section, Sheet, Toggle, thenClose } from "../parts/controls.js";
import { DieBadge, Icon } from "../parts/icons.js";
import { Order, Summary, Timeline } from "../parts/track.js";
import { command, intend } from "../send.js";
import { acting, entryOf, openSheet, page, update } from "../store.js";
import { t } from "../words.js";
import { CombatantSheet } from "./combatant.js";
import { DiceCards } from "./dice.js";
import { LastAttack } from "./knockback.js";
import { ReinforceSheet } from "./reinforce.js";
import { Turn } from "./turn.js";

const { p, span } = tags;

function RollSheet({ id }) {
  const [mental, setMental] = useState(false);
  const due = page().due.find((one) => one.id === id);
  if (!due) return h(Gone);
  const roll = (value) => thenClose(command({ do: "roll", id, value, pool: mental ? "mental" : null }));
  return Sheet(
    { title: t("roll-of", due.name) },
    page().traits.pools && page().details[id].mental > 0 && Chips(Toggle(t("mental-round"), mental, setMental)),
    CounterPad(due.values, null, roll),
  );
}

function RollsDue() {
  const { due, dice, stage } = page();
  const onTable = new Set(dice.filter((die) => die.role === "proposed").map((die) => die.owner));
  // In mid-round, those who have acted keep their next die aside: only a latecomer's is wanted now.
  const wanted = due.filter(({ id, members }) =>
    stage === "counters" ? ![id, ...members].some((one) => onTable.has(one)) : page().details[id].late,
  );
  if (!wanted.length) return null;
  const monsters = wanted.some((one) => !one.player && !one.anonymous);
  return Section(
    t("to-roll"),
    Chips(
      wanted.map(({ id, name, die }) => Button([span(null, name), DieBadge(die)], () => openSheet(RollSheet, { id }))),
    ),
    monsters && Button(t("roll-for-monsters"), () => intend("RollForMonsters"), { class: "wide" }),
  );
}

/** The turn of whoever is acting. When several are, the GM may take any of them first. */
function Acting() {
  const { ids, id } = acting();
  const { track } = page();
  if (!id) return null;
  return [
    ids.length > 1 &&
      Choice(
        t("acting"),
        ids.map((one) => [one, entryOf(one).name]),
        id,
        (firstToAct) => update({ firstToAct }),
      ),
    h(Turn, { id, key: `${id} ${track.round} ${track.now}` }),
  ];
}

export function PlayView() {
  const { stage, track, notices } = page();
  const onPick = (id) => openSheet(CombatantSheet, { id });
  return [
    notices.map(({ text, level }) =>
      p({ class: `notice ${level}`, role: "status" }, level === "warning" && "⚠ ", text),
    ),
    Timeline({ track, onPick }),
    stage === "counters" && DiceCards(),
    stage === "round-end" && p({ class: "empty" }, t("round-over")),
    stage === "play" && [h(LastAttack), h(Acting)],
    RollsDue(),
    stage === "round-end" && Summary({ track }),
    Order({ track, onPick }),
    Button([Icon("plus"), t("reinforce")], () => openSheet(ReinforceSheet), { class: "wide" }),
    stage === "play" && Summary({ track }),
  ];
}
