// Newcomers: another of somebody who is here, a creature from a roster, or one named on the spot.
import { tags, useState } from "../dom.js";
import { Button, Chips, Choice, Field, Row, Section, Sheet, Stepper, Toggle, thenClose } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { post, useFetched } from "../send.js";
import { page } from "../store.js";
import { t } from "../words.js";
import { SIZES } from "./combatant.js";
import { About, Found, RosterChoice, rosterPath } from "./rosters.js";

const { button, form } = tags;
export const USUAL_AP = 10;

/** One of each kind of monster in the fight, without its number. */
function kindsHere() {
  const { track, details } = page();
  const monsters = track.entries.filter((entry) => !entry.player && !entry.anonymous && !entry.lair);
  const kinds = monsters.map(({ id, name }) => {
    const { late, size, ...entry } = details[id];
    return { ...entry, size: size ?? "medium", name: name.replace(/ \d+$/, "") };
  });
  return [...new Map(kinds.map((kind) => [kind.name, kind])).values()];
}

export function ReinforceSheet() {
  const [how, setHow] = useState({ count: 1, hidden: false, grouped: true, ap: USUAL_AP });
  const [typed, setTyped] = useState({ name: "", size: "medium", player: false });
  const [chosen, setChosen] = useState({ uploads: 0 });
  const [search, setSearch] = useState("");
  const titles = useFetched("/page/library", chosen.uploads)?.rosters ?? [];
  const roster = chosen.title ?? titles[0];
  const creatures = useFetched(rosterPath(roster), chosen.uploads) ?? [];

  const { traits } = page();
  const set = (name) => (value) => setHow({ ...how, [name]: value });
  const join = (who) => thenClose(post("/page/join", { ...how, ...who }));
  const fromRoster = (creature) =>
    Button(
      [About(creature), Icon("plus")],
      () => join({ roster, picks: [{ place: creature.place, name: creature.name, count: how.count }] }),
      {
        class: "listed",
      },
    );
  const submit = (event) => {
    event.preventDefault();
    join({ typed });
  };
  const here = kindsHere();
  const lair = { name: t("flag.lair"), lair: traits.lair };
  return Sheet(
    { title: t("reinforce"), tall: true },
    Chips(
      Stepper(t("how-many"), how.count, set("count"), { min: 1 }),
      Toggle(t("flag.hidden"), how.hidden, set("hidden")),
      how.count > 1 && Toggle(t("grouped"), how.grouped, set("grouped")),
    ),
    traits.costs && Row(t("usual-ap"), Stepper(t("usual-ap"), how.ap, set("ap"), { min: 1 })),
    here.length > 0 &&
      Section(t("more-of"), Chips(here.map((kind) => Button([Icon("plus"), kind.name], () => join({ typed: kind }))))),
    Section(
      t("roster"),
      RosterChoice(titles, roster, (title, uploaded) =>
        setChosen({ title, uploads: chosen.uploads + Boolean(uploaded) }),
      ),
      Found(creatures, search, setSearch, fromRoster),
    ),
    Section(
      t("somebody-else"),
      Choice(
        t("size"),
        SIZES.map((size) => [size, t(`size.${size}`)]),
        typed.size,
        (size) => setTyped({ ...typed, size }),
        "chips scrolling",
      ),
      form(
        { class: "row", onSubmit: submit },
        Field(t("name"), typed.name, (name) => setTyped({ ...typed, name }), { required: true }),
        button(null, t("add")),
      ),
      Chips(
        Toggle(t("player"), typed.player, (player) => setTyped({ ...typed, player })),
        Button([Icon("plus"), t("lair-action")], () => join({ typed: lair, count: 1 })),
      ),
    ),
  );
}
