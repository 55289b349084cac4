// Everything that the GM may do to one combatant, a tap or two from its row.
import { h, tags, useState } from "../dom.js";
import { Actions } from "../parts/actions.js";
import {
  Button,
  Chips,
  Choice,
  CounterPad,
  Field,
  Gone,
  Row,
  Section,
  Sheet,
  Stepper,
  thenClose,
} from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { command } from "../send.js";
import { entryOf, openSheet, page } from "../store.js";
import { t } from "../words.js";
import { TurnSheet } from "./turn.js";

const { div, form, button } = tags;
export const SIZES = ["tiny", "small", "medium", "large", "huge", "gargantuan"];
const EFFECTS = ["bless", "haste", "rage", "poisoned", "stunned", "frightened"];
const DURATIONS = ["1 round", "2 rounds", "3 rounds", "1 minute", "10 minutes"];

function Effects({ entry }) {
  const [label, setLabel] = useState("");
  const start = (lasting) =>
    thenClose(command({ do: "effect", id: entry.id, label: label.trim() || t("effect"), ...lasting }));
  const end = (effect) =>
    Button([Icon("close"), effect.label], () => command({ do: "dispel", id: entry.id, label: effect.label }), {
      "aria-label": t("end-effect", effect.label),
    });
  const names = EFFECTS.map((name) => t(`effect.${name}`));
  return Section(
    t("start-effect"),
    entry.effects.length > 0 && Chips(entry.effects.map(end)),
    Choice(
      t("effects"),
      names.map((name) => [name, name]),
      label,
      setLabel,
      "chips scrolling",
    ),
    Field(t("effect-name"), label, setLabel),
    div(
      { class: "tiles narrow" },
      DURATIONS.map((duration) => Button(t(`for.${duration}`), () => start({ duration }))),
      Button(t("until-next-turn"), () => start({ until: entry.id })),
      Button(t("until-ended"), () => start({})),
    ),
  );
}

function EditSheet({ id }) {
  const [entry, { details, traits }] = [entryOf(id), page()];
  const [name, setName] = useState(entry?.name);
  if (!entry) return h(Gone);
  const { size, steps, ap, mental } = details[id];
  const change = (fields) => command({ do: "change", id, ...fields });
  const rename = (event) => {
    event.preventDefault();
    change({ rename: name });
  };
  const stepper = (word, value, field, limits) =>
    Row(
      t(word),
      Stepper(t(word), value, (next) => change({ [field]: next }), limits),
    );
  const rolled = traits.costs ? entry.rolled : (entry.counter ?? entry.rolled);
  const correct = (value, pool) => thenClose(command({ do: "correct", id, value, pool }));
  return Sheet(
    { title: entry.name },
    form(
      { class: "row", onSubmit: rename },
      Field(t("name"), name, setName, { required: true }),
      button(null, t("rename")),
    ),
    traits.actions && [
      Section(
        t("size"),
        Choice(
          t("size"),
          SIZES.map((one) => [one, t(`size.${one}`)]),
          size,
          (next) => change({ size: next }),
        ),
      ),
      stepper("steps", steps, "steps", { min: -3, max: 3 }),
    ],
    traits.costs && [
      stepper("ap", ap, "ap", { max: 999 }),
      stepper("mental-points", mental ?? 0, "mental", { max: 999 }),
    ],
    (entry.counter !== null || entry.rolled !== null) &&
      Section(t("correct-counter"), CounterPad(traits.values, rolled, correct)),
  );
}

export function CombatantSheet({ id }) {
  const entry = entryOf(id);
  if (!entry) return h(Gone);
  const { traits, stage } = page();
  const playable = entry.readied || (stage !== "counters" && (traits.actions || traits.costs));
  return Sheet(
    { title: entry.name },
    h(Effects, { entry }),
    Section(
      t("in-the-fight"),
      Actions(
        { menu: "combatant", subject: id },
        playable && Button(t(entry.readied ? "trigger" : "actions"), () => openSheet(TurnSheet, { id })),
        Button(t("edit"), () => openSheet(EditSheet, { id })),
      ),
    ),
  );
}
