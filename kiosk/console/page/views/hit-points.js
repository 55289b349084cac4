// Damage and healing: a tap on the hit points, a number, and a tap on what it is.
import { classes, h, range, tags, useEffect, useState } from "../dom.js";
import { Button, Choice, Gone, IconButton, Section, Sheet, Toggle, dotted, thenClose } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { intend, useFetched } from "../send.js";
import { entryOf, openSheet, page, store } from "../store.js";
import { t } from "../words.js";
import { pushedTo } from "./knockback.js";
import { useSearch } from "./search.js";

const { b, div, i, output, small, span } = tags;
const MOST_DIGITS = 4;
const MOST_IN_STRIP = 30;

const figures = ({ left, most, lost }) => (most ? `${left}/${most}` : `−${lost}`);

export const aboutHealth = ({ health, ac }) =>
  dotted(
    health && t("n-hp", figures(health)),
    health?.temporary && t("n-temporary", health.temporary),
    ac !== null && t("n-ac", ac),
  );

export function HitPointsButton(entry, caption = entry.ac !== null && t("n-ac", entry.ac)) {
  const { id, name, health, bloodied, down } = entry;
  const bar = health?.most && i({ style: { width: `${(100 * health.left) / health.most}%` } });
  const text = health ? b(null, figures(health), health.temporary > 0 && `+${health.temporary}`) : Icon("heart");
  return Button([text, caption && small(null, caption), bar], () => openSheet(HitPointsSheet, { id }), {
    class: classes("hit-points", (bloodied || down) && "low"),
    "aria-label": t("hit-points-of", name),
  });
}

/** Above the turn, so that a target is reached without scrolling. The order never changes under the thumb. */
export function HitPointsStrip({ entries }) {
  const counted = entries.filter((entry) => entry.health).sort((one, other) => one.player - other.player);
  if (!counted.length || counted.length > MOST_IN_STRIP) return null;
  const chip = (entry) => HitPointsButton(entry, entry.name);
  return div({ class: "chips scrolling", role: "group", "aria-label": t("all-hit-points") }, counted.map(chip));
}

/** The digits, which a laptop's keys type too. */
function Keypad({ typed, setTyped, onEnter }) {
  const type = (digit) => setTyped((before) => `${Number(before + digit)}`.slice(0, MOST_DIGITS));
  const erase = () => setTyped((before) => before.slice(0, -1));
  useEffect(() => {
    const pressed = (event) => {
      if (event.target.closest("input")) return;
      if (/^\d$/.test(event.key)) type(event.key);
      else if (event.key === "Backspace") erase();
      else if (event.key === "Enter" && !event.target.closest("button")) onEnter();
    };
    document.addEventListener("keydown", pressed);
    return () => document.removeEventListener("keydown", pressed);
  });
  return [
    div(
      { class: "row amount", "data-repeats": true },
      output({ class: classes("grow", !typed && "muted"), "aria-label": t("how-much") }, typed || t("how-much")),
      IconButton("erase", t("erase"), erase, { disabled: !typed }),
    ),
    div(
      { class: "pad", "data-repeats": true },
      [...range(1, 9), 0].map((digit) => Button(digit, () => type(`${digit}`))),
    ),
  ];
}

function Targets({ ids, setIds, halved, setHalved }) {
  const [found, Box] = useSearch(page().track.entries.filter((entry) => !entry.lair));
  const flip = (list, id, on) => (on ? [...list, id] : list.filter((one) => one !== id));
  const row = (entry) => {
    const { id, name } = entry;
    return div(
      { class: "row", key: id },
      Toggle([name, small(null, aboutHealth(entry))], ids.includes(id), (on) => setIds(flip(ids, id, on)), {
        class: "spread target-row",
      }),
      ids.includes(id) &&
        Toggle("½", halved.includes(id), (on) => setHalved(flip(halved, id, on)), {
          "aria-label": t("half-for", name),
        }),
    );
  };
  return Section(t("targets"), Box, found.map(row));
}

export function HitPointsSheet({ id }) {
  const [typed, setTyped] = useState("");
  const [picked, setIds] = useState([id]);
  const [halved, setHalved] = useState([]);
  const [source, setSource] = useState(null);
  const offers = useFetched(page().traits.knockback ? "/page/hits" : null, store.state.revision) ?? [];
  const entry = entryOf(id);
  if (!entry) return h(Gone);

  const ids = picked.filter(entryOf);
  const movedBy = (hit) => ids.filter((one) => hit.targets.includes(one) && !halved.includes(one)).map(entryOf);
  const hits = offers.filter((hit) => movedBy(hit).length);
  const nameOf = ({ attacker, label, own }) => (own ? `${entryOf(attacker)?.name}: ${label}` : label);
  const hit = hits.find((one) => nameOf(one) === source) ?? hits[0];
  const ready = Boolean(typed) && ids.length > 0;
  const send = (kind, knocking) =>
    ready && thenClose(intend("ChangeHitPoints", { ids, amount: Number(typed), kind, halved, hit: knocking?.command }));
  const act = (text, kind, props, knocking) => Button(text, () => send(kind, knocking), { disabled: !ready, ...props });
  const pushes = hit && movedBy(hit).map((one) => `${one.name} ${pushedTo(one)}`);
  const sources = [...new Set(hits.map(nameOf))].map((name) => [name, name]);
  const title = ids.length === 1 ? entryOf(ids[0]) : null;
  return Sheet(
    { title: title ? title.name : t("n-targets", ids.length), about: title && aboutHealth(title), tall: true },
    div({ class: "keypad" }, h(Keypad, { typed, setTyped, onEnter: () => send("damage") })),
    div(
      { class: "keypad outcomes" },
      div(
        { class: "tiles" },
        act(t("do-damage"), "damage", { class: "harm" }),
        act(t("do-heal"), "healing", { class: "quiet" }),
        act(t("do-temporary"), "temporary"),
      ),
      hit && act(span(null, t("damage-and-knock"), small(null, pushes.join(", "))), "damage", { class: "target" }, hit),
    ),
    hit && Choice(t("hit-with"), sources, nameOf(hit), setSource, "chips scrolling small"),
    h(Targets, { ids, setIds, halved, setHalved }),
  );
}
