// Starting, pausing and resuming fights, and keeping the party.
import { h, tags, useState } from "../dom.js";
import { Actions } from "../parts/actions.js";
import { Button, Chips, Choice, Section, Toggle } from "../parts/controls.js";
import { intend, reassure, useFetched } from "../send.js";
import { page, store, update } from "../store.js";
import { t } from "../words.js";
import { NewFight } from "./new-fight.js";

const { p, small, span } = tags;

function ThisFight({ reload }) {
  const { track } = page();
  const named = track.entries.filter((entry) => !entry.anonymous && !entry.lair);
  const [members, setMembers] = useState(named.filter((entry) => entry.player).map((entry) => entry.id));
  const member = ({ id, name }) =>
    Toggle(name, members.includes(id), (on) => setMembers(on ? [...members, id] : members.filter((one) => one !== id)));
  const save = async () => {
    if (!(await intend("SaveParty", { members }))) return;
    reassure(t("party-saved"));
    reload();
  };
  return [
    Section(t(`rules.${track.rules}`), Actions({ menu: "fight" })),
    named.length > 0 &&
      Section(t("party"), Chips(named.map(member)), Button(t("save-party"), save, { disabled: !members.length })),
  ];
}

function Paused({ library }) {
  const resume = async (fight) => (await intend("ResumeFight", { fight })) && update({ tab: "play", lastAttack: null });
  const row = ({ id, title, rules, round, names }) =>
    Button(
      [
        span(
          { class: "grow" },
          title || t("fight-number", id),
          small(null, [t(`rules.${rules}`), t("round", round), ...names.slice(0, 4)].join(" · ")),
        ),
        span(null, t("resume")),
      ],
      () => resume(id),
      { class: "listed", key: id },
    );
  const paused = library.fights.filter((fight) => !fight.open);
  return paused.length ? paused.map(row) : p({ class: "empty" }, t("none-paused"));
}

const PARTS = { "new-fight": NewFight, "this-fight": ThisFight, "paused-fights": Paused };

export function FightView() {
  const [part, setPart] = useState("new-fight");
  const [loads, setLoads] = useState(0);
  const library = useFetched("/page/library", loads, part, store.state.revision);
  return [
    Choice(
      t("tab.fight"),
      Object.keys(PARTS).map((name) => [name, t(name)]),
      part,
      setPart,
      "segments",
    ),
    library && h(PARTS[part], { library, loads, reload: () => setLoads(loads + 1) }),
  ];
}
