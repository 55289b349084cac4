// Starting a fight: one that was prepared, or one put together on the spot.
import { tags } from "../dom.js";
import { Button, Chips, Field, Listed, Section, Toggle, dotted } from "../parts/controls.js";
import { post } from "../send.js";
import { remember, remembered, update } from "../store.js";
import { t } from "../words.js";
import { EncounterFields, aboutFoes, changeDraft, draftOf, encounterOf } from "./encounter.js";

const { b, div, p } = tags;
export const NEW_FIGHT = "new-fight";

const absent = () => remembered("absent", []);

export async function start(encounter) {
  const started = await post("/page/start", { ...encounter, absent: absent() });
  if (started) update({ tab: "play", sheet: null });
  return started;
}

/** Whoever is unticked stays out of this evening's fights. */
export function WhoIsHere({ party }) {
  const seat = ({ name }) =>
    Toggle(name, !absent().includes(name), (here) =>
      remember("absent", here ? absent().filter((one) => one !== name) : [...absent(), name]),
    );
  return Section(t("party"), party.length ? Chips(party.map(seat)) : p({ class: "muted" }, t("no-party")));
}

/** Those that have been played come last. */
export function Prepared({ encounters, fights, open }) {
  const played = ({ title }) => [open, ...fights].some((fight) => fight.title === title);
  const row = (encounter) =>
    Listed(
      encounter.title,
      dotted(played(encounter) && t("played"), aboutFoes(encounter.foes), encounter.map),
      () => start(encounter),
      b(null, t("menu.start")),
    );
  const sorted = [...encounters].sort((one, other) => played(one) - played(other));
  return encounters.length > 0 && Section(t("menu.prepared"), sorted.map(row));
}

export function NewFight({ library }) {
  const draft = draftOf(NEW_FIGHT);
  const begin = async () =>
    (await start(encounterOf(draft))) && remember(NEW_FIGHT, { rules: draft.rules, options: draft.options });
  return [
    WhoIsHere(library),
    Prepared(library),
    EncounterFields(NEW_FIGHT, library),
    Field(t("fight-name"), draft.title, (title) => changeDraft(NEW_FIGHT, { title })),
    div({ class: "sticky" }, Button(t("start"), begin, { class: "primary wide" })),
  ];
}
