// The system-neutral track, for the GM and the players alike. With `onPick`, its rows are buttons.
import { classes, range, tags } from "../dom.js";
import { t } from "../words.js";
import { Barrel } from "./barrel.js";
import { DieBadge } from "./icons.js";

const { b, button, div, h2, h3, li, ol, p, section, small, span } = tags;
const FLAGS = "hidden down bloodied surprised recovering delayed readied aiming mount lair".split(" ");

export function effectTag({ label, rounds, until, ending }) {
  const left = until ? t("until", until) : rounds !== null && t("rounds-short", rounds);
  return span(
    { class: classes("tag effect", ending && "ending") },
    [label, left, ending && t("ending")].filter(Boolean).join(" · "),
  );
}

export const Tags = (entry) => [
  FLAGS.filter((flag) => entry[flag]).map((flag) => span({ class: `tag ${flag}` }, t(`flag.${flag}`))),
  entry.knocked > 0 && span({ class: "tag knocked" }, t("flag.knocked", entry.knocked)),
  entry.wounds > 0 && span({ class: "tag knocked" }, t("flag.wounds", entry.wounds)),
  entry.effects.map(effectTag),
  entry.uses.map(({ label, left, most }) => span({ class: "tag" }, `${label} ${left}/${most}`)),
];

function Phases({ slots }) {
  const phase = (value) => {
    const slot = slots.find((one) => one.value === value);
    const heads = slot?.ids.length ?? 0;
    return li(
      { class: classes(slot?.when, heads && "taken"), "aria-current": slot?.when === "now" ? "step" : null },
      b(null, value),
      small(null, heads > 3 ? `×${heads}` : "•".repeat(heads)),
    );
  };
  return ol({ class: "phases", "aria-label": t("phases") }, range(1, 10).map(phase));
}

export function Timeline({ track, onPick }) {
  if (track.stage === "rolling") return null;
  if (track.barrel) return Barrel({ track, onPick });
  return track.unit === "phase" && track.slots.length > 0 && Phases(track);
}

/** The entries in the order of their turns, each with its place. */
export function inOrder(track) {
  const places = new Map(track.slots.flatMap((slot) => slot.ids.map((id) => [id, slot.value])));
  const ranks = new Map([...places.keys()].map((id, rank) => [id, rank]));
  const rank = (entry) => ranks.get(entry.id) ?? ranks.size;
  const sorted = [...track.entries].sort((one, other) => rank(one) - rank(other));
  return sorted.map((entry) => ({ entry, place: places.get(entry.id) ?? entry.counter ?? entry.rolled ?? "–" }));
}

/** `beside` draws one more control in a row, and the children go above the rows. */
export function Order({ track, rows = inOrder(track), onPick, beside }, ...children) {
  const title = t(track.stage !== "rolling" && track.slots.length ? "order" : "combatants");
  const status = ({ status }) =>
    ["acting", "next", "done"].includes(status) && small({ class: "status" }, t(`status.${status}`));
  const row = ({ entry, place }) =>
    li(
      { key: entry.id },
      (onPick ? button : div)(
        { class: `entry ${entry.status}`, onClick: onPick && (() => onPick(entry.id)) },
        b({ class: "counter" }, place),
        span(
          { class: "grow" },
          status(entry),
          span({ class: "name" }, entry.name),
          span({ class: "tags" }, Tags(entry)),
        ),
        entry.die && DieBadge(entry.die),
      ),
      beside?.(entry),
    );
  if (!track.entries.length && !track.effects.length) return null;
  return section(
    { "aria-label": title },
    h3(null, title),
    ...children,
    ol({ class: "order" }, rows.map(row)),
    !onPick && div({ class: "tags" }, track.effects.map(effectTag)),
  );
}

export function Summary({ track }) {
  if (!track.summary.length) return null;
  const landing = ({ tick, name, label }) => li(null, b(null, tick), span(null, label ? `${name}: ${label}` : name));
  return section(
    { "aria-label": t("landed") },
    h3(null, t("landed")),
    ol({ class: "landed" }, track.summary.map(landing)),
  );
}

/** Which die each action leaves. */
export function Crib({ crib }) {
  if (!crib.length) return null;
  const line = ({ key, die }) =>
    li(null, span({ class: "grow" }, t(key)), die.startsWith("crib.") ? b(null, t(die)) : DieBadge(die));
  return section(
    { class: "card", "aria-label": t("crib") },
    h3(null, t("crib")),
    ol({ class: "crib" }, crib.map(line)),
  );
}

/** How a finished fight ended. Only the GM's track tells the damage. */
export function Result({ result }) {
  const { rounds, standing, down, dead, damage } = result;
  if (!rounds && !standing.length) return null;
  const wounded = damage.map(([name, lost]) => `${name}\u00a0−${lost}`);
  const line = (key, names) => names.length > 0 && p(null, small(null, t(key)), names.join(", "));
  return section(
    { class: "card result", "aria-label": t("summary.over") },
    h2(null, t("summary.over")),
    p({ class: "muted" }, t("summary.rounds", rounds)),
    line("summary.standing", standing),
    line("summary.down", down),
    line("summary.dead", dead),
    line("summary.damage", wounded),
  );
}
