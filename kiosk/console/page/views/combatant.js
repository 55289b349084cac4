// Everything that the GM may do to one combatant, a tap or two from its row.
import { h } from "../dom.js";
import { Actions } from "../parts/actions.js";
import { Button, CounterPad, Gone, Section, Select, Sheet, thenClose } from "../parts/controls.js";
import { CreatureForm, Group } from "../parts/creature-form.js";
import { command, useFetched } from "../send.js";
import { closeSheet, entryOf, openSheet, page } from "../store.js";
import { t } from "../words.js";
import { Effects } from "./effects.js";
import { HitPointsSheet, aboutHealth } from "./hit-points.js";
import { TurnSheet } from "./turn.js";
import { Uses } from "./uses.js";

function EditSheet({ id }) {
  const entry = entryOf(id);
  const creature = useFetched(entry ? `/page/combatant?${new URLSearchParams({ id })}` : null);
  if (!entry) return h(Gone);
  const { track, traits } = page();

  // Only what was edited is sent, so that nothing which has happened meanwhile is put back.
  const save = (draft, changed) => {
    const { name, ...fields } = Object.fromEntries(changed.map((key) => [key, draft[key]]));
    if (fields.hp === null) fields.hp = 0;
    if (changed.length) thenClose(command({ do: "change", id, rename: name || null, ...fields }));
    else closeSheet();
  };
  const riders = track.entries
    .filter((one) => one.id !== id && !one.mount && !one.lair)
    .map((one) => [one.id, one.name]);
  const lasting = [
    [false, t("points.wound")],
    [true, t("points.lasting")],
  ];
  const more = (draft, change) => [
    Group(draft, change),
    Select(t("ridden-by"), [["", t("no-rider")], ...riders], draft.rider ?? "", (rider) => change({ rider })),
    traits.base_points && Select(t("new-points"), lasting, Boolean(draft.lasting), (on) => change({ lasting: on })),
  ];
  const shown = creature && { ...creature, name: entry.anonymous ? "" : creature.name };
  return Sheet(
    { title: entry.name, tall: true },
    shown && CreatureForm({ creature: shown, onSave: save, more, nameless: entry.anonymous }),
  );
}

function CorrectSheet({ id }) {
  const [entry, { traits }] = [entryOf(id), page()];
  if (!entry) return h(Gone);
  const rolled = traits.die_shows_counter ? (entry.counter ?? entry.rolled) : entry.rolled;
  return Sheet(
    { title: t("roll-of", entry.name) },
    CounterPad(traits.values, rolled, (value) => thenClose(command({ do: "correct", id, value }))),
  );
}

export function CombatantSheet({ id }) {
  const entry = entryOf(id);
  if (!entry) return h(Gone);
  const { traits, stage } = page();
  const playable = entry.readied || (stage !== "counters" && (traits.actions || traits.declares));
  const opening = (word, sheet) => Button(t(word), () => openSheet(sheet, { id }));
  return Sheet(
    { title: entry.name, about: aboutHealth(entry), tall: true },
    Uses(entry),
    Effects({ entry }),
    Section(
      t("in-the-fight"),
      Actions(
        { menu: "combatant", subject: id },
        playable && opening(entry.readied ? "trigger" : "actions", TurnSheet),
        !entry.lair && opening("hit-points", HitPointsSheet),
        (entry.counter !== null || entry.rolled !== null) && opening("correct-counter", CorrectSheet),
        opening("edit", EditSheet),
      ),
    ),
  );
}
