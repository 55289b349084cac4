// The system-neutral track, for the GM and the players alike. With `onPick`, its rows are buttons.
import { classes, range, tags } from "../dom.js";
import { t } from "../words.js";
import { Barrel } from "./barrel.js";
import { DieBadge } from "./icons.js";

const { b, button, div, h3, li, ol, section, small, span } = tags;
const FLAGS = ["hidden", "down", "surprised", "recovering", "delayed", "readied", "aiming", "mount", "lair"];

function effectTag({ label, rounds, until, ending }) {
  const left = until ? t("until", until) : rounds !== null && t("rounds-short", rounds);
  return span(
    { class: classes("tag effect", ending && "ending") },
    [label, left, ending && t("ending")].filter(Boolean).join(" · "),
  );
}

export const Tags = (entry) => [
  FLAGS.filter((flag) => entry[flag]).map((flag) => span({ class: `tag ${flag}` }, t(`flag.${flag}`))),
  entry.knocked > 0 && span({ class: "tag knocked" }, t("flag.knocked", entry.knocked)),
  entry.effects.map(effectTag),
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

export function Order({ track, onPick }) {
  const title = t(track.stage !== "rolling" && track.slots.length ? "order" : "combatants");
  const places = new Map(track.slots.flatMap((slot) => slot.ids.map((id) => [id, slot.value])));
  const turns = [...places.keys()];
  const rank = (entry) => (places.has(entry.id) ? turns.indexOf(entry.id) : turns.length);
  const row = (entry) =>
    li(
      { key: entry.id },
      (onPick ? button : div)(
        { class: `entry ${entry.status}`, onClick: onPick && (() => onPick(entry.id)) },
        b({ class: "counter" }, places.get(entry.id) ?? entry.counter ?? entry.rolled ?? "–"),
        span({ class: "grow" }, span({ class: "name" }, entry.name), span({ class: "tags" }, Tags(entry))),
        ["acting", "next", "done"].includes(entry.status) && small({ class: "status" }, t(`status.${entry.status}`)),
        entry.die && DieBadge(entry.die),
      ),
    );
  if (!track.entries.length) return null;
  return section(
    { "aria-label": title },
    h3(null, title),
    ol({ class: "order" }, [...track.entries].sort((one, other) => rank(one) - rank(other)).map(row)),
    track.effects.length > 0 && div({ class: "tags" }, track.effects.map(effectTag)),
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
