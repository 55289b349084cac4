// The fights that are paused, finished or just deleted, and what may follow the last one.
import { h, tags } from "../dom.js";
import { Button, Listed, Row, Section, Sheet, TextSheet, dotted } from "../parts/controls.js";
import { intend, reassure, useLibrary } from "../send.js";
import { closeSheet, language, openSheet, page, update } from "../store.js";
import { t } from "../words.js";
import { Prepared, WhoIsHere, start } from "./new-fight.js";
import { useSearch } from "./search.js";

const { b, div, p } = tags;
const PAUSED_OFFERED = 3;
const NAMES_SHOWN = 4;

export const titleOf = ({ title, names }) => title || names.slice(0, NAMES_SHOWN).join(", ") || t("unnamed-fight");

export function aboutFight({ started, rules, round, finished }) {
  const date = new Date(1000 * started).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  return dotted(date, t(`rules.${rules}`), finished ? t("summary.rounds", round) : round > 0 && t("round", round));
}

const resume = async ({ id }) => (await intend("ResumeFight", { fight: id })) && update({ tab: "play", sheet: null });
const restore = ({ id }) => intend("RestoreFight", { fight: id });

export function RenameButton({ id, title }) {
  const onDone = (next) => intend("RenameFight", { fight: id, title: next });
  return Button(t("rename"), () =>
    openSheet(TextSheet, { title: t("fight-name"), text: title, required: false, onDone }),
  );
}

export function DeleteButton(fight) {
  const forget = async () => {
    if (!(await intend("DeleteFight", { fight: fight.id }))) return;
    closeSheet();
    reassure(t("deleted", titleOf(fight)), { label: t("bring-back"), run: () => restore(fight) });
  };
  return Button(t("delete"), forget, { class: "danger" });
}

const FightSheet = ({ fight }) =>
  Sheet(
    { title: titleOf(fight), about: aboutFight(fight) },
    p({ class: "muted" }, fight.names.join(", ")),
    Button(t(fight.finished ? "open-summary" : "resume"), () => resume(fight), { class: "primary" }),
    div({ class: "grid" }, RenameButton(fight), DeleteButton(fight)),
  );

function Group({ title, fights }) {
  const [found, Search] = useSearch(fights, titleOf);
  const row = (fight) => Listed(titleOf(fight), aboutFight(fight), () => openSheet(FightSheet, { fight }));
  return fights.length > 0 && Section(title, Search, found.map(row));
}

export function EarlierFights({ library: { fights, deleted } }) {
  const gone = (fight) =>
    Row(
      titleOf(fight),
      Button(t("bring-back"), () => restore(fight)),
    );
  return [
    !fights.length && p({ class: "empty" }, t("no-fights")),
    h(Group, { title: t("paused-fights"), fights: fights.filter((fight) => !fight.finished) }),
    h(Group, { title: t("finished-fights"), fights: fights.filter((fight) => fight.finished) }),
    deleted.length > 0 && Section(t("deleted-fights"), deleted.map(gone)),
  ];
}

/** Between fights, each way on is one tap. */
export function NextFights() {
  const library = useLibrary();
  if (!library) return null;
  const paused = library.fights.filter((fight) => !fight.finished).slice(0, PAUSED_OFFERED);
  const row = (fight) => Listed(titleOf(fight), aboutFight(fight), () => resume(fight), b(null, t("resume")));
  const { rules } = page().track;
  const plain = () => start({ rules, options: page().options });
  return [
    paused.length > 0 && Section(t("paused-fights"), paused.map(row)),
    Prepared(library),
    library.party.length > 0 && WhoIsHere(library),
    Listed(t("same-rules"), t(`rules.${rules}`), plain, b(null, t("menu.start"))),
  ];
}
