// What is made ready before the evening: fights, the party and rosters.
import { tags } from "../dom.js";
import { Button, Field, Listed, Parts, dotted } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { intend, reassure, tell, useLibrary } from "../send.js";
import { remember, remembered } from "../store.js";
import { t } from "../words.js";
import { EncounterFields, aboutFoes, changeDraft, draftOf, encounterOf } from "./encounter.js";
import { Party } from "./party.js";
import { Rosters } from "./rosters.js";

const { div, p } = tags;
const EDITED = "prepared-fight";

function Editor(library) {
  const draft = draftOf(EDITED);
  const close = () => remember(EDITED, null);
  const save = (was) => async () => {
    if (!draft.title.trim()) return tell(t("refused.no_name"));
    if (await intend("SaveEncounter", { encounter: encounterOf(draft), was })) close();
  };
  const forget = async () => {
    const encounter = library.encounters.find(({ title }) => title === draft.was);
    if (!(await intend("DeleteEncounter", { title: draft.was }))) return;
    close();
    reassure(t("deleted", draft.was), { label: t("bring-back"), run: () => intend("SaveEncounter", { encounter }) });
  };
  return [
    Field(t("fight-name"), draft.title, (title) => changeDraft(EDITED, { title })),
    EncounterFields(EDITED, library),
    draft.was &&
      div(
        { class: "chips" },
        Button(t("save-copy"), save(null), { class: "spread" }),
        Button(t("delete"), forget, { class: "spread danger" }),
      ),
    div(
      { class: "sticky row" },
      Button(t("discard"), close),
      Button(t("save"), save(draft.was), { class: "primary spread" }),
    ),
  ];
}

function Encounters({ library }) {
  if (remembered(EDITED)) return Editor(library);
  const row = (encounter) =>
    Listed(encounter.title, dotted(t(`rules.${encounter.rules}`), aboutFoes(encounter.foes), encounter.map), () =>
      remember(EDITED, { ...encounter, was: encounter.title }),
    );
  return [
    p({ class: "muted" }, t("encounters-how")),
    div({ class: "list" }, library.encounters.map(row)),
    Button([Icon("plus"), t("prepare-fight")], () => remember(EDITED, {}), { class: "quiet" }),
  ];
}

const PARTS = { "prepared-fights": Encounters, party: Party, rosters: Rosters };

export function PrepareView() {
  const library = useLibrary();
  return library && Parts({ name: t("tab.prepare"), parts: PARTS, library });
}
