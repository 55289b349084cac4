// Newcomers: another of somebody who is here, a hero, a creature from a roster, or one named on the spot.
import { tags, useState } from "../dom.js";
import {
  Button,
  Chips,
  Choice,
  Field,
  Row,
  Section,
  Select,
  Sheet,
  Stepper,
  Toggle,
  submitting,
  thenClose,
} from "../parts/controls.js";
import { SIZES } from "../parts/creature-form.js";
import { Icon } from "../parts/icons.js";
import { intend, useFetched, useLibrary } from "../send.js";
import { openSheet, page } from "../store.js";
import { t } from "../words.js";
import { USUAL_AP } from "./encounter.js";
import { OpenFile } from "./import.js";
import { About, Creatures } from "./rosters.js";

const { button, div, form } = tags;
const MOST_KINDS = 12;

export function ReinforceSheet({ roster }) {
  const [how, setHow] = useState({ count: 1, hidden: false, grouped: true, ap: USUAL_AP });
  const [typed, setTyped] = useState({ name: "", size: "medium", player: false });
  const [chosen, choose] = useState(roster);
  const library = useLibrary();
  const kinds = useFetched("/page/kinds");
  if (!library || !kinds) return Sheet({ title: t("reinforce"), tall: true });

  const { traits, track } = page();
  const set = (name) => (value) => setHow({ ...how, [name]: value });
  const join = (creature, count = how.count) => {
    const foes = [{ creature: { ...creature, hidden: how.hidden || creature.hidden }, count, grouped: how.grouped }];
    thenClose(intend("Reinforce", { arrival: { foes, ap: how.ap } }));
  };
  const chip = (creature, count) => Button([Icon("plus"), creature.name], () => join(creature, count));
  const row = (one) =>
    Button([About({ ...one, count: 1 }), Icon("plus")], () => join(one.creature), { class: "listed", key: one.from });
  const absent = library.party.filter(({ name }) => !track.entries.some((entry) => entry.given_name === name));
  const title = chosen ?? library.rosters[0];
  const rosters = library.rosters.map((one) => [one, one]);
  const sizes = SIZES.map((size) => [size, t(`size.${size}`)]);
  return Sheet(
    { title: t("reinforce"), tall: true },
    Chips(
      Stepper(t("how-many"), how.count, set("count"), { min: 1 }),
      Toggle(t("flag.hidden"), how.hidden, set("hidden")),
      how.count > 1 && Toggle(t("one-counter"), how.grouped, set("grouped")),
    ),
    traits.base_points && Row(t("usual-ap"), Stepper(t("usual-ap"), how.ap, set("ap"), { min: 1 })),
    kinds.length > 0 && Section(t("more-of"), Chips(kinds.slice(0, MOST_KINDS).map((kind) => chip(kind)))),
    absent.length > 0 && Section(t("party"), Chips(absent.map((hero) => chip(hero, 1)))),
    Section(
      t("somebody-else"),
      form(
        { class: "pair", onSubmit: submitting(() => join(typed)) },
        Field(t("name"), typed.name, (name) => setTyped({ ...typed, name }), { required: true, pattern: ".*\\S.*" }),
        Select(t("size"), sizes, typed.size, (size) => setTyped({ ...typed, size })),
        Toggle(t("player"), typed.player, (player) => setTyped({ ...typed, player })),
        button({ class: "quiet" }, t("add")),
      ),
    ),
    Section(
      t("roster"),
      div(
        { class: "chips scrolling" },
        Choice(t("roster"), rosters, title, choose, "chips unbroken"),
        OpenFile({ onKept: (kept) => openSheet(ReinforceSheet, { roster: kept }) }),
      ),
      title && Creatures({ title, row }),
    ),
  );
}
