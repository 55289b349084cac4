// A system, the party and a roster make a fight. Each starts at its likeliest choice.
import { tags, useState } from "../dom.js";
import { Button, Chips, Choice, Row, Section, Stepper, Toggle } from "../parts/controls.js";
import { post, request, useFetched } from "../send.js";
import { page, update } from "../store.js";
import { t } from "../words.js";
import { USUAL_AP } from "./reinforce.js";
import { About, Found, RosterChoice, rosterPath } from "./rosters.js";

const { div, p } = tags;
const BESTIARY_FROM = 16; // so many creatures are a list to pick from, not one encounter

function Options(offered, chosen, setChosen) {
  const set = (name) => (value) => setChosen({ ...chosen, [name]: value });
  const all = Object.entries(offered).map(([name, values]) => ({ name, values, value: chosen[name] ?? values[0] }));
  const isSwitch = ({ value }) => typeof value === "boolean";
  return [
    Chips(all.filter(isSwitch).map(({ name, value }) => Toggle(t(`option.${name}`), value, set(name)))),
    all
      .filter((option) => !isSwitch(option))
      .map(({ name, values, value }) =>
        Choice(
          t(`option.${name}`),
          values.map((one) => [one, t(`option.${one}`)]),
          value,
          set(name),
        ),
      ),
  ];
}

export function NewFight({ library, reload, loads }) {
  const [system, setSystem] = useState({ rules: page().track.rules, options: {} });
  const [absent, setAbsent] = useState([]);
  const [roster, setRoster] = useState({ title: "", counts: {} });
  const [search, setSearch] = useState("");
  const [grouped, setGrouped] = useState(true);
  const [ap, setAp] = useState(USUAL_AP);
  const loaded = useFetched(rosterPath(roster.title), loads);

  const inParty = ({ name, player }) => player && library.party.some((member) => member.name === name);
  const everyone = (loaded ?? []).filter((creature) => !inParty(creature));
  const encounters = [...new Set(everyone.map((creature) => creature.encounter))];
  const encounter = roster.encounter ?? encounters.find(Boolean) ?? "";
  const creatures = everyone.filter((creature) => creature.encounter === encounter);
  const countOf = ({ place, count }) =>
    roster.counts[place] ?? (creatures.length < BESTIARY_FROM || encounter ? count : 0);
  const coming = creatures.filter(countOf);
  const party = library.party.filter(({ name }) => !absent.includes(name));
  const { options, costs } = library.systems[system.rules];

  const start = async () => {
    const pick = (creature) => ({
      ...creature,
      count: typeof countOf(creature) === "number" ? countOf(creature) : null,
    });
    const title = encounter || roster.title;
    const fields = {
      ...system,
      title,
      party: party.map(({ name }) => name),
      roster: roster.title,
      picks: coming.map(pick),
      grouped,
      ap,
    };
    if (await post("/page/start", fields)) update({ tab: "play", lastAttack: null });
  };
  const choose = (title, uploaded) => {
    setRoster({ title, counts: {} });
    setSearch("");
    if (uploaded) reload();
  };
  const forget = async () => {
    if (confirm(t("sure-delete", roster.title)) && (await request(rosterPath(roster.title), { method: "DELETE" })))
      choose("", true);
  };
  const seat = ({ name }) =>
    Toggle(name, !absent.includes(name), (here) =>
      setAbsent(here ? absent.filter((one) => one !== name) : [...absent, name]),
    );
  const row = (creature) =>
    div(
      { class: "row", key: creature.place },
      About(creature),
      Stepper(creature.name, countOf(creature), (count) =>
        setRoster({ ...roster, counts: { ...roster.counts, [creature.place]: count } }),
      ),
    );
  const systems = Object.keys(library.systems).map((rules) => [rules, t(`rules.${rules}`)]);

  return [
    Section(
      t("system"),
      Choice(t("system"), systems, system.rules, (rules) => setSystem({ rules, options: {} }), "grid"),
    ),
    Section(t("party"), library.party.length ? Chips(library.party.map(seat)) : p({ class: "muted" }, t("no-party"))),
    Section(
      t("roster"),
      RosterChoice(library.rosters, roster.title, choose),
      encounters.length > 1 &&
        Choice(
          t("encounter"),
          encounters.map((one) => [one, one || t("others")]),
          encounter,
          (one) => setRoster({ ...roster, encounter: one }),
        ),
      Found(creatures, search, setSearch, row),
      roster.title &&
        Chips(Toggle(t("grouped"), grouped, setGrouped), Button(t("delete-roster"), forget, { class: "danger" })),
    ),
    Object.keys(options).length > 0 &&
      Section(
        t("options"),
        Options(options, system.options, (chosen) => setSystem({ ...system, options: chosen })),
      ),
    costs &&
      [...party, ...coming].some((one) => !one.ap) &&
      Row(t("usual-ap"), Stepper(t("usual-ap"), ap, setAp, { min: 1 })),
    div(
      { class: "sticky" },
      Button(t("start"), start, { class: "primary wide", disabled: Boolean(roster.title) && !loaded }),
    ),
  ];
}
