// The main view: the dice to confirm, or the turn to play.
import { h, tags } from "../dom.js";
import { Button, Choice, Section } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { RollsDue } from "../parts/rolls.js";
import { Order, Result, Summary, Timeline, inOrder } from "../parts/track.js";
import { intend } from "../send.js";
import { acting, entryOf, openSheet, page, takeFirst } from "../store.js";
import { t } from "../words.js";
import { CombatantSheet } from "./combatant.js";
import { DiceCards } from "./dice.js";
import { Endings } from "./effects.js";
import { NextFights } from "./fights.js";
import { HitPointsButton, HitPointsStrip } from "./hit-points.js";
import { LastAttack } from "./knockback.js";
import { ReinforceSheet } from "./reinforce.js";
import { useSearch } from "./search.js";
import { Turn } from "./turn.js";

const { div, p } = tags;
const MOST_TIED = 12;
const CROWD = 30;
const SHORT_BARREL = 3;

const onPick = (id) => openSheet(CombatantSheet, { id });

/** The turn of whoever is acting. When several are, the GM may take any of them first. */
function Acting() {
  const { ids, id } = acting();
  const { track } = page();
  if (!id) return null;
  const tied = ids.slice(0, MOST_TIED).map((one) => [one, entryOf(one).name]);
  return [
    ids.length > 1 && Choice(t("acting"), tied, id, takeFirst, "chips scrolling"),
    h(Turn, { id, key: `${id} ${track.round} ${track.now}` }),
  ];
}

/** In a crowd, those who have yet to act come first. */
function Combatants() {
  const { track } = page();
  const all = inOrder(track);
  const isDone = ({ entry }) => all.length > CROWD && entry.status === "done";
  const [rows, Search] = useSearch(
    [...all.filter((row) => !isDone(row)), ...all.filter(isDone)],
    (row) => row.entry.name,
  );
  const counted = track.entries.some((entry) => entry.health);
  return Order({ track, rows, onPick, beside: (entry) => counted && !entry.lair && HitPointsButton(entry) }, Search);
}

export function PlayView() {
  const { stage, track } = page();
  if (track.finished) return [Result(track), h(NextFights)];
  const long = track.barrel?.staves.length > SHORT_BARREL; // it would push the turn off the screen
  return [
    !long && Timeline({ track, onPick }),
    stage === "counters" && DiceCards(),
    stage === "round-end" && p({ class: "empty" }, t("round-over")),
    stage === "play" && HitPointsStrip(track),
    h(LastAttack),
    stage === "play" && h(Acting),
    RollsDue(),
    long && Timeline({ track, onPick }),
    stage === "round-end" && Summary({ track }),
    h(Combatants),
    track.effects.length > 0 && Section(t("other-effects"), Endings(track.effects)),
    div(
      { class: "chips" },
      Button([Icon("plus"), t("reinforce")], () => openSheet(ReinforceSheet), { class: "spread" }),
      track.round > 0 && Button(t("finish"), () => intend("FinishFight"), { class: "spread" }),
    ),
    stage === "play" && Summary({ track }),
  ];
}
