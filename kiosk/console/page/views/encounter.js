// Putting a fight together, to start now or later: a system, monsters from any rosters, and a map.
import { classes, tags } from "../dom.js";
import { Button, Chips, Choice, Row, Section, Sheet, Stepper, Toggle } from "../parts/controls.js";
import { CreatureForm, Group, Initiative, aboutCreature } from "../parts/creature-form.js";
import { Icon } from "../parts/icons.js";
import { useLibrary } from "../send.js";
import { closeSheet, openSheet, page, remember, remembered } from "../store.js";
import { t } from "../words.js";
import { OpenFile } from "./import.js";
import { MapChoice } from "./map-library.js";
import { About, Creatures } from "./rosters.js";

const { div, small, span } = tags;
export const USUAL_AP = 10;
const MOST_ADDED_AT_ONCE = 30;

/** A draft is an encounter whose foes also say which roster they are `from`. It is remembered under a name. */
export const draftOf = (name) => ({
  title: "",
  rules: page().track.rules,
  options: {},
  foes: [],
  ap: USUAL_AP,
  map: "",
  ...remembered(name),
});
export const changeDraft = (name, changes) => remember(name, { ...draftOf(name), ...changes });

export function encounterOf({ title, rules, options, foes, ap, map, fogged }) {
  const coming = foes.map(({ creature, count = 1, grouped }) => ({ creature, count, grouped }));
  return { title, rules, options, ap, map, fogged, foes: coming.filter(({ count }) => count) };
}

export const aboutFoes = (foes = []) =>
  foes.map(({ creature, count = 1 }) => (count === 1 ? creature.name : `${creature.name} ×${count}`)).join(", ");

function PickSheet({ name, title }) {
  const library = useLibrary();
  const { foes, title: fightTitle } = draftOf(name);
  const without = (picks) => foes.filter((one) => !picks.some(({ from }) => from === one.from));
  const row = (one) => {
    const picked = foes.find(({ from }) => from === one.from);
    const setCount = (count) => {
      const changed = foes.map((each) => (each === picked ? { ...picked, count } : each));
      changeDraft(name, {
        foes: !picked ? [...foes, { ...one, count: one.count || 1 }] : count ? changed : without([one]),
      });
    };
    return div({ class: "row", key: one.from }, About(one), Stepper(one.creature.name, picked?.count ?? 0, setCount));
  };
  const addAll = (creatures, scene) => {
    const add = () => {
      changeDraft(name, { foes: [...without(creatures), ...creatures], title: fightTitle || scene || title });
      closeSheet();
    };
    return (
      creatures.length > 0 && creatures.length <= MOST_ADDED_AT_ONCE && Button(t("add-all"), add, { class: "quiet" })
    );
  };
  const inParty = (creature) => creature.player && library.party.some((hero) => hero.name === creature.name);
  const rosters = library?.rosters.map((one) => [one, one]) ?? [];
  return Sheet(
    { title: t("pick-monsters"), tall: true },
    rosters.length > 1 &&
      Choice(t("roster"), rosters, title, (next) => openSheet(PickSheet, { name, title: next }), "chips scrolling"),
    library && Creatures({ title, row, above: addAll, leftOut: inParty }),
    div({ class: "sticky" }, Button(t("done"), closeSheet, { class: "primary wide" })),
  );
}

/** With no `place`, a new one. */
function FoeSheet({ name, place }) {
  const { foes } = draftOf(name);
  const keep = (changed) => {
    changeDraft(name, { foes: changed });
    closeSheet();
  };
  const save = (creature) =>
    keep(foes[place] ? foes.map((one, at) => (at === place ? { ...one, creature } : one)) : [...foes, { creature }]);
  const more = (draft, change) => [Initiative(draft, change), Group(draft, change)];
  return Sheet(
    { title: foes[place]?.creature.name ?? t("somebody-else"), tall: true },
    CreatureForm(
      { creature: foes[place]?.creature, onSave: save, more },
      foes[place] && Button(t("remove"), () => keep(foes.filter((_, at) => at !== place)), { class: "danger" }),
    ),
  );
}

function Foes(name, library) {
  const { foes } = draftOf(name);
  const line = ({ creature, count = 1, grouped = true }, place) => {
    const change = (changes) =>
      changeDraft(name, { foes: foes.map((one, at) => (at === place ? { ...one, ...changes } : one)) });
    const flag = (key) =>
      Toggle(t(`flag.${key}`), creature[key], (on) => change({ creature: { ...creature, [key]: on } }));
    const about = [aboutCreature(creature), creature.group].filter(Boolean).join(" · ");
    return div(
      { class: classes("card foes", !count && "none"), role: "group", "aria-label": creature.name },
      div(
        { class: "row" },
        Button(span({ class: "grow" }, creature.name, small(null, about)), () => openSheet(FoeSheet, { name, place }), {
          class: "spread plain",
        }),
        Stepper(t("how-many"), count, (next) => change({ count: next })),
      ),
      div(
        { class: "chips small" },
        flag("hidden"),
        flag("surprised"),
        count !== 1 && !creature.group && Toggle(t("one-counter"), grouped, (on) => change({ grouped: on })),
      ),
    );
  };
  const pick = (title) => openSheet(PickSheet, { name, title });
  return Section(
    t("monsters"),
    foes.map(line),
    Chips(
      library.rosters.map((title) => Button([Icon("plus"), title], () => pick(title))),
      OpenFile({ onKept: pick }),
      Button([Icon("plus"), t("somebody-else")], () => openSheet(FoeSheet, { name })),
    ),
  );
}

function Options(offered, chosen, setChosen) {
  const set = (name) => (value) => setChosen({ ...chosen, [name]: value });
  const all = Object.entries(offered).map(([name, values]) => ({ name, values, value: chosen[name] ?? values[0] }));
  const isSwitch = ({ value }) => typeof value === "boolean";
  const choice = ({ name, values, value }) => {
    const options = values.map((one) => [one, t(`option.${one}`)]);
    return Choice(t(`option.${name}`), options, value, set(name), "chips small");
  };
  return [
    div(
      { class: "chips small" },
      all.filter(isSwitch).map(({ name, value }) => Toggle(t(`option.${name}`), value, set(name))),
    ),
    all.filter((option) => !isSwitch(option)).map(choice),
  ];
}

/** The fields of the draft that is remembered as `name`. */
export function EncounterFields(name, library) {
  const draft = draftOf(name);
  const change = (changes) => changeDraft(name, changes);
  const { options, points } = library.systems[draft.rules];
  const systems = Object.keys(library.systems).map((rules) => [rules, t(`rules.${rules}`)]);
  return [
    Section(
      t("system"),
      Choice(t("system"), systems, draft.rules, (rules) => change({ rules, options: {} }), "grid"),
    ),
    Foes(name, library),
    Section(
      t("map-of-fight"),
      MapChoice({ chosen: draft.map, onChange: (map) => change({ map }) }),
      draft.map && Chips(Toggle(t("fogged"), draft.fogged, (fogged) => change({ fogged }))),
    ),
    Object.keys(options).length > 0 &&
      Section(
        t("options"),
        Options(options, draft.options, (chosen) => change({ options: chosen })),
      ),
    points &&
      Row(
        t("usual-ap"),
        Stepper(t("usual-ap"), draft.ap, (ap) => change({ ap }), { min: 1 }),
      ),
  ];
}
