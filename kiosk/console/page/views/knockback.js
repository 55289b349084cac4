// Only the targets that this attack can move are offered.
import { component, tags, useState } from "../dom.js";
import { Button, Chips, Choice, IconButton, Section, Toggle } from "../parts/controls.js";
import { command } from "../send.js";
import { entryOf, page, remember, remembered } from "../store.js";
import { t } from "../words.js";

const { div, p, small, span } = tags;
const MOST_TARGETS = 20;

export const pushedTo = ({ counter }) => (counter >= 10 ? t("flag.delayed") : `${counter} → ${counter + 1}`);

export function turnPath(id, toggles) {
  const set = Object.entries(toggles).filter(([, value]) => value);
  return `/page/turn?${new URLSearchParams([["id", id], ...set])}`;
}

export const Knockback = component(({ hits, title, closer }) => {
  const [chosen, choose] = useState(0);
  const [friendly, setFriendly] = useState(false);
  const hit = hits[chosen] ?? hits[0];
  const target = (entry) =>
    Button([span(null, entry.name), small(null, pushedTo(entry))], () => command({ ...hit.command, id: entry.id }), {
      class: "target",
      key: entry.id,
    });
  const movable = hit.targets.map(entryOf).filter(Boolean);
  const isFoe = (entry) => entry.player !== entryOf(hit.attacker)?.player;
  const allies = page().track.entries.some(isFoe) ? movable.filter((entry) => !isFoe(entry)) : [];
  const targets = movable.filter((entry) => friendly || !allies.includes(entry));
  const sources = hits.map(({ label }, place) => [place, label]);
  return Section(
    title,
    closer,
    hits.length > 1 && Choice(t("hit-with"), sources, chosen, choose, "chips scrolling"),
    movable.length
      ? Chips(
          targets.slice(0, MOST_TARGETS).map(target),
          allies.length > 0 && Toggle(t("allies"), friendly, setFriendly),
          targets.length > MOST_TARGETS && p({ class: "muted" }, t("more-targets", targets.length - MOST_TARGETS)),
        )
      : p({ class: "muted" }, t("moves-nobody")),
  );
});

/** The attack is named before its dice are rolled, so its targets stay on offer after the turn has passed on. */
export function LastAttack() {
  const { lastHits: hits, track } = page();
  if (!hits.length) return null;
  const [{ attacker, label, own }] = hits;
  const attack = `${track.round} ${attacker} ${label}`;
  if (remembered("closed-attack") === attack) return null;
  return div(
    { class: "card last-attack" },
    Knockback({
      key: attack,
      hits,
      title: t("did-it-hit", [entryOf(attacker).name, own && hits.length === 1 && label].filter(Boolean).join(", ")),
      closer: IconButton("close", t("close"), () => remember("closed-attack", attack)),
    }),
  );
}
