// The parties, and the heroes of the one that plays.
import { tags } from "../dom.js";
import { Button, Choice, Listed, Row, Section, Sheet, TextSheet, dotted, thenClose } from "../parts/controls.js";
import { CreatureForm, Initiative, aboutCreature } from "../parts/creature-form.js";
import { Icon } from "../parts/icons.js";
import { intend } from "../send.js";
import { openSheet } from "../store.js";
import { t } from "../words.js";
import { OpenFile } from "./import.js";

const { div, p } = tags;

const nameOf = (party) => party || t("first-party");

const HeroSheet = ({ hero }) =>
  Sheet(
    { title: hero?.name ?? t("add-hero"), tall: true },
    CreatureForm(
      {
        creature: hero,
        more: Initiative,
        onSave: (saved) => thenClose(intend("SaveHero", { hero: saved, was: hero?.name })),
      },
      hero && Button(t("retire"), () => thenClose(intend("RetireHero", { name: hero.name }))),
    ),
  );

export function Party({ library: { parties, party, retired } }) {
  const [playing] = parties;
  const naming = (title, intent, text) => () =>
    openSheet(TextSheet, { title: t(title), text, onDone: (name) => intend(intent, { name }) });
  const sure =
    (name, intent, shown = name) =>
    () =>
      confirm(t("sure-forget", shown)) && intend(intent, { name });
  const member = (hero) => {
    const presets = [...(hero.attacks ?? []), ...(hero.costs ?? [])].map(({ label }) => label).join(", ");
    return Listed(hero.name, dotted(aboutCreature(hero), presets), () => openSheet(HeroSheet, { hero }));
  };
  const former = (name) =>
    Row(
      name,
      Button(t("bring-back"), () => intend("RetireHero", { name, retired: false })),
      Button(t("delete"), sure(name, "DeleteHero"), { class: "danger" }),
    );
  const names = [...parties].sort().map((name) => [name, nameOf(name)]);
  return [
    parties.length > 1 &&
      Section(
        t("who-plays"),
        Choice(t("who-plays"), names, playing, (name) => intend("ChooseParty", { name })),
      ),
    Section(
      nameOf(playing),
      party.length ? party.map(member) : p({ class: "muted" }, t("party-how")),
      div(
        { class: "list" },
        Button([Icon("plus"), t("add-hero")], () => openSheet(HeroSheet), { class: "quiet" }),
        OpenFile({ party: true }),
      ),
    ),
    retired.length > 0 && Section(t("retired"), retired.map(former)),
    div(
      { class: "tiles" },
      Button(t("new-party"), naming("party-name", "AddParty")),
      Button(t("rename-party"), naming("party-name", "RenameParty", playing)),
      Button(t("delete-party"), sure(playing, "DeleteParty", nameOf(playing)), { class: "danger" }),
    ),
  ];
}
