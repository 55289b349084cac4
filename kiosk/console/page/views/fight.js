// The Fight view: a new fight, the open one, the earlier ones, and the log.
import { tags, useState } from "../dom.js";
import { Actions } from "../parts/actions.js";
import { Button, Chips, Parts, Section, Sheet, Toggle } from "../parts/controls.js";
import { intend, reassure, useLibrary } from "../send.js";
import { openSheet, page, update } from "../store.js";
import { t } from "../words.js";
import { Effects } from "./effects.js";
import { draftOf } from "./encounter.js";
import { DeleteButton, EarlierFights, RenameButton, aboutFight, titleOf } from "./fights.js";
import { LogView } from "./log.js";
import { NEW_FIGHT, NewFight } from "./new-fight.js";

const { div, h2, p, small } = tags;
const MOST_CANDIDATES = 30;

const EffectSheet = () =>
  Sheet({ title: t("other-effects"), tall: true }, Effects({ entry: { effects: page().track.effects } }));

function SaveParty({ entries }) {
  const named = entries
    .filter((entry) => !entry.anonymous && !entry.lair)
    .sort((one, other) => other.player - one.player);
  const [members, setMembers] = useState(named.filter((entry) => entry.player).map((entry) => entry.id));
  const member = ({ id, name }) =>
    Toggle(name, members.includes(id), (on) => setMembers(on ? [...members, id] : members.filter((one) => one !== id)));
  const save = async () => (await intend("SaveParty", { members })) && reassure(t("party-saved"));
  return (
    named.length > 0 &&
    Section(
      t("party"),
      Chips(named.slice(0, MOST_CANDIDATES).map(member)),
      Button(t("save-party"), save, { disabled: !members.length }),
    )
  );
}

function ThisFight({ library: { open } }) {
  const { track } = page();
  const party = SaveParty(track);
  if (track.finished && !track.round && !track.entries.length) return p({ class: "empty" }, t("no-open-fight"));
  const leave = (intent) => async () => (await intend(intent)) && update({ tab: "play" });
  return [
    h2({ class: "grow title" }, titleOf(open), small(null, aboutFight(open))),
    div(
      { class: "grid" },
      !track.finished && [
        Button(t("finish"), leave("FinishFight"), { class: "quiet" }),
        Button(t("pause"), leave("PauseFight")),
      ],
      RenameButton(open),
      DeleteButton(open),
    ),
    !track.finished &&
      Section(
        t("in-the-fight"),
        Actions(
          { menu: "fight" },
          Button(t("effect-on-nobody"), () => openSheet(EffectSheet)),
        ),
      ),
    party,
  ];
}

const PARTS = { "new-fight": NewFight, "this-fight": ThisFight, "earlier-fights": EarlierFights, "tab.log": LogView };

export function FightView() {
  const library = useLibrary();
  const { round, finished } = page().track;
  const first = round > 0 && !finished && !draftOf(NEW_FIGHT).foes.length ? "this-fight" : "new-fight";
  return library && Parts({ name: t("tab.fight"), parts: PARTS, first, library });
}
