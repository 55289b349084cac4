// Starting, pausing and resuming fights, and keeping the party.
import { h, tags, useState } from "../dom.js";
import { Button, Chips, Choice, Section, Toggle } from "../parts/controls.js";
import { command, intend, reassure, useFetched } from "../send.js";
import { page, store, update } from "../store.js";
import { t } from "../words.js";
import { NewFight } from "./new-fight.js";

const { p, small, span } = tags;

function ThisFight({ reload }) {
  const { track, traits, trackHidden, stage } = page();
  const named = track.entries.filter((entry) => !entry.anonymous && !entry.lair);
  const [members, setMembers] = useState(named.filter((entry) => entry.player).map((entry) => entry.id));
  const member = ({ id, name }) =>
    Toggle(name, members.includes(id), (on) => setMembers(on ? [...members, id] : members.filter((one) => one !== id)));
  const save = async () => {
    if (!(await intend("SaveParty", { members }))) return;
    reassure(t("party-saved"));
    reload();
  };
  const pause = async () => (await intend("PauseFight")) && reassure(t("paused"));
  return [
    Section(
      t(`rules.${track.rules}`),
      Toggle(t("hide-track"), trackHidden, () => intend("Toggle", { what: "track" })),
      Button(t("pause"), pause),
      stage === "play" &&
        Button(t(traits.costs ? "drop-clock" : "end-early"), () => command({ do: traits.costs ? "drop" : "end" })),
    ),
    named.length > 0 &&
      Section(t("party"), Chips(named.map(member)), Button(t("save-party"), save, { disabled: !members.length })),
  ];
}

function Paused({ shelf }) {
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
  const paused = shelf.fights.filter((fight) => !fight.open);
  return paused.length ? paused.map(row) : p({ class: "empty" }, t("none-paused"));
}

const PARTS = { "new-fight": NewFight, "this-fight": ThisFight, "paused-fights": Paused };

export function FightView() {
  const [part, setPart] = useState("new-fight");
  const [loads, setLoads] = useState(0);
  const shelf = useFetched("/page/shelf", loads, part, store.state.revision);
  return [
    Choice(
      t("tab.fight"),
      Object.keys(PARTS).map((name) => [name, t(name)]),
      part,
      setPart,
      "segments",
    ),
    shelf && h(PARTS[part], { shelf, loads, reload: () => setLoads(loads + 1) }),
  ];
}
