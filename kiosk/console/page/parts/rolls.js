// The rolls that are due, to be given by hand or left to the kiosk.
import { h, tags, useState } from "../dom.js";
import { command, intend } from "../send.js";
import { openSheet, page, store } from "../store.js";
import { t } from "../words.js";
import { Button, Chips, CounterPad, Gone, Section, Sheet, Toggle, thenClose } from "./controls.js";
import { DieBadge } from "./icons.js";

const { div, p, span } = tags;
const MOST_ROLLS = 24;

function RollSheet({ id }) {
  const [mental, setMental] = useState(false);
  const { due: dues, casters, traits } = page();
  const due = dues.find((one) => one.id === id);
  if (!due) return h(Gone);
  const roll = (value) => thenClose(command({ do: "roll", id, value, pool: mental ? "mental" : null }));
  return Sheet(
    { title: t("roll-of", due.name) },
    casters.includes(id) && Chips(Toggle(t("mental-round"), mental, setMental)),
    CounterPad(due.values, null, roll, traits.values),
  );
}

function Rolls(wanted) {
  const one = ({ id, name, die }) => Button([span(null, name), DieBadge(die)], () => openSheet(RollSheet, { id }));
  const monsters = wanted.some((due) => !due.player && !due.anonymous);
  return Section(
    t("to-roll"),
    Chips(
      wanted.slice(0, MOST_ROLLS).map(one),
      wanted.length > MOST_ROLLS && p({ class: "muted" }, t("and-more", wanted.length - MOST_ROLLS)),
      monsters && Button(t("roll-for-monsters"), () => intend("RollForMonsters"), { class: "spread" }),
    ),
  );
}

/** At counters out: whoever has no die on the table. In mid-round: whoever was left without a place. */
export function RollsDue() {
  const { due, dice, stage } = page();
  const onTable = new Set(dice.filter((die) => die.role === "proposed").map((die) => die.owner));
  const wanted = due.filter(({ id, members, late, awaited }) =>
    stage === "counters" ? ![id, ...members].some((one) => onTable.has(one)) : late && !awaited,
  );
  return wanted.length > 0 && Rolls(wanted);
}

/** A reinforcement's roll is asked for in the dock, where it cannot scroll away. */
export function LateRolls() {
  const { due, stage } = page();
  const wanted = stage === "counters" || store.sheet ? [] : due.filter((one) => one.awaited);
  return wanted.length > 0 && div({ class: "card question" }, Rolls(wanted));
}
