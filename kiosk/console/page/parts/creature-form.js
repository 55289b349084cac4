// One form for a hero, a prepared monster and a combatant. It edits the fields of an `add` command.
import { component, range, tags, useState } from "../dom.js";
import { t } from "../words.js";
import { Button, Field, IconButton, NumberField, Section, Select, dotted, submitting } from "./controls.js";
import { Icon } from "./icons.js";

const { button, div, form } = tags;
export const SIZES = ["tiny", "small", "medium", "large", "huge", "gargantuan"];
export const BLANK = { name: "", size: "medium", steps: 0, attacks: [], costs: [], uses: [] };
const ATTACKS = {
  melee: { ranged: false, spell: null },
  ranged: { ranged: true, spell: null },
  cantrip: { ranged: true, spell: "cantrip" },
  spell: { ranged: true, spell: "spell" },
};
const NAMED = { required: true, pattern: ".*\\S.*", maxLength: 120 };

/** "Large · 59 HP · AC 11" */
export const aboutCreature = ({ size = "medium", hp, ac, ap }, sized = true) =>
  dotted(t(sized ? `size.${size}` : "size.unknown"), hp && t("n-hp", hp), ac && t("n-ac", ac), ap && t("n-ap", ap));

function Attack(attack, change) {
  const kinds = Object.keys(ATTACKS).map((kind) => [kind, t(`attack.${kind}`)]);
  const kind = attack.spell ?? (attack.ranged ? "ranged" : "melee");
  return [
    Field(t("attack-damage"), attack.typed, (typed) => change({ typed }), { placeholder: "1d8+3", maxLength: 400 }),
    Select(t("attack-kind"), kinds, kind, (next) => change(ATTACKS[next])),
  ];
}

function Cost(cost, change) {
  const pools = ["physical", "mental"].map((pool) => [pool, t(`pool.${pool}`)]);
  return [
    NumberField(t("cost"), cost.cost, (next) => change({ cost: next }), { required: true, max: 9999 }),
    Select(t("pool"), pools, cost.pool ?? "physical", (pool) => change({ pool })),
  ];
}

function Use({ most = 1, refill = "turn", on = 6 }, change) {
  const rolls = range(2, 6).map((lowest) => [`roll ${lowest}`, t("refill.roll", lowest < 6 ? `${lowest}–6` : 6)]);
  const refills = [
    ["turn", t("refill.turn")],
    ["round", t("refill.round")],
    ...rolls.reverse(),
    ["never", t("refill.never")],
  ];
  const choose = (choice) => change({ refill: choice.split(" ")[0], on: Number(choice.split(" ")[1] ?? 6) });
  return [
    NumberField(t("how-many"), most, (next) => change({ most: next }), { required: true, min: 1 }),
    Select(t("refill"), refills, refill === "roll" ? `roll ${on}` : refill, choose),
  ];
}

const LISTS = {
  attacks: { Fields: Attack, blank: { typed: "" }, adding: "add-attack" },
  costs: { Fields: Cost, blank: { cost: null }, adding: "add-cost" },
  uses: { Fields: Use, blank: {}, adding: "add-use" },
};

function List(name, items, setItems) {
  const { Fields, blank, adding } = LISTS[name];
  const item = (one, place) => {
    const change = (changes) => setItems(items.map((each) => (each === one ? { ...one, ...changes } : each)));
    return div(
      { class: "item", key: place },
      Field(t("label"), one.label, (label) => change({ label }), NAMED),
      IconButton("close", t("remove-one", one.label), () => setItems(items.filter((each) => each !== one))),
      div({ class: "pair" }, Fields(one, change)),
    );
  };
  return Section(
    t(name),
    items.map(item),
    Button([Icon("plus"), t(adding)], () => setItems([...items, { label: "", ...blank }])),
  );
}

const asTyped = ({ damage = [], ...attack }) => ({ ...attack, typed: damage.join(", ") });
const asSaved = ({ typed, ...attack }) => ({
  ...attack,
  damage: typed
    .split(/[,;]/)
    .map((one) => one.trim())
    .filter(Boolean),
});

/** `more(draft, change)` draws the fields that only this use of the form has, and the children go beside Save. */
export const CreatureForm = component(({ creature, onSave, more, nameless, children }) => {
  const start = { ...BLANK, ...creature };
  const [draft, setDraft] = useState({ ...start, attacks: start.attacks.map(asTyped) });
  const [changed, setChanged] = useState([]);
  const change = (changes) => {
    setDraft({ ...draft, ...changes });
    setChanged([...new Set([...changed, ...Object.keys(changes)])]);
  };
  const set = (key) => (value) => change({ [key]: value });
  const number = (key, word, limits) => NumberField(t(word), draft[key], set(key), limits);
  const sizes = SIZES.map((size) => [size, t(`size.${size}`)]);
  const steps = [...new Set([...range(-3, 3), draft.steps])].map((by) => [
    by,
    by ? t(by < 0 ? "steps.faster" : "steps.slower", Math.abs(by)) : t("steps.none"),
  ]);
  const save = () => onSave({ ...draft, name: draft.name.trim(), attacks: draft.attacks.map(asSaved) }, changed);
  return form(
    { class: "creature", onSubmit: submitting(save) },
    Field(t("name"), draft.name, set("name"), nameless ? {} : NAMED),
    div(
      { class: "pair" },
      Select(t("size"), sizes, draft.size, set("size")),
      Select(t("features"), steps, draft.steps, set("steps")),
      number("hp", "max-hp", { min: 1, max: 99999 }),
      number("ac", "armour-class"),
      number("ap", "ap"),
      number("mental", "mental-points"),
      more?.(draft, change),
    ),
    Object.keys(LISTS).map((name) => List(name, draft[name], set(name))),
    div({ class: "sticky row" }, children, button({ class: "primary spread" }, t("save"))),
  );
});

export const Initiative = ({ initiative }, change) =>
  NumberField(t("initiative"), initiative, (next) => change({ initiative: next ?? undefined }), { min: -99, max: 99 });

export const Group = ({ group = "" }, change) => Field(t("counter-group"), group, (next) => change({ group: next }));
