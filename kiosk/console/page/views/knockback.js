// Only the targets that this attack can move are offered.
import { component, tags, useState } from "../dom.js";
import { Button, Chips, Choice, IconButton, Section, Toggle } from "../parts/controls.js";
import { command, useFetched } from "../send.js";
import { entryOf, page, store, update } from "../store.js";
import { t } from "../words.js";

const { div, p, small, span } = tags;

export function turnPath(id, toggles) {
  const set = Object.entries(toggles).filter(([, value]) => value);
  return `/page/turn?${new URLSearchParams([["id", id], ...set])}`;
}

export const Knockback = component(({ attacker, hits, title, closer }) => {
  const [chosen, choose] = useState(0);
  const [friendly, setFriendly] = useState(false);
  const hit = hits[chosen] ?? hits[0];
  const target = (entry) =>
    Button(
      [
        span(null, entry.name),
        small(null, entry.counter >= 10 ? t("flag.delayed") : `${entry.counter} → ${entry.counter + 1}`),
      ],
      () => command({ ...hit.command, id: entry.id }),
      { class: "target", key: entry.id },
    );
  const movable = hit.targets.map(entryOf).filter(Boolean);
  const isFoe = (entry) => entry.player !== entryOf(attacker)?.player;
  const allies = page().track.entries.some(isFoe) ? movable.filter((entry) => !isFoe(entry)) : [];
  const targets = movable.filter((entry) => friendly || !allies.includes(entry));
  const sources = hits.map(({ label }, place) => [place, label]);
  return Section(
    title,
    closer,
    hits.length > 1 && Choice(t("hit-with"), sources, chosen, choose, "chips scrolling"),
    movable.length
      ? Chips(targets.map(target), allies.length > 0 && Toggle(t("allies"), friendly, setFriendly))
      : p({ class: "muted" }, t("moves-nobody")),
  );
});

/** The attack is named before its dice are rolled, so its targets stay on offer after the turn has passed on. */
export function LastAttack() {
  const attacker = store.lastAttack?.round === page().track.round && entryOf(store.lastAttack.id);
  const { id, label, restrain } = store.lastAttack ?? {};
  const options = useFetched(attacker ? turnPath(id, { restrain }) : null, store.state.revision);
  const hits = options?.hits.filter((hit) => (label ? hit.label === label : !hit.own)) ?? [];
  if (!hits.some((hit) => hit.targets.length)) return null;
  return div(
    { class: "card last-attack" },
    Knockback({
      key: id,
      attacker: id,
      hits,
      title: t("did-it-hit", [attacker.name, label].filter(Boolean).join(", ")),
      closer: IconButton("close", t("close"), () => update({ lastAttack: null })),
    }),
  );
}
