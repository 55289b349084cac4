// The rosters on the kiosk, and the creatures of one.
import { component, h, tags, useState } from "../dom.js";
import { Button, Chips, Choice, Listed, Sheet, dotted } from "../parts/controls.js";
import { aboutCreature } from "../parts/creature-form.js";
import { request, useFetched } from "../send.js";
import { openSheet, store, update } from "../store.js";
import { t } from "../words.js";
import { OpenFile, rosterPath } from "./import.js";
import { useSearch } from "./search.js";

const { div, p, small, span } = tags;

export const About = ({ creature, sized, count }) =>
  span(
    { class: "grow" },
    creature.name,
    count && count !== 1 && ` ×${count}`,
    small(
      null,
      dotted(aboutCreature(creature, sized), creature.player && t("player"), creature.hidden && t("flag.hidden")),
    ),
  );

function Listing({ everyone, row, above }) {
  const [chosen, choose] = useState(null);
  const scenes = [...new Set(everyone.map((one) => one.encounter))];
  const scene = chosen ?? scenes.find(Boolean) ?? "";
  const creatures = everyone.filter((one) => one.encounter === scene);
  const [found, Search] = useSearch(creatures, (one) => one.creature.name);
  const names = scenes.map((one) => [one, one || t("others")]);
  return [
    scenes.length > 1 && Choice(t("encounter"), names, scene, choose, "chips scrolling"),
    above?.(creatures, scene),
    !everyone.length && p({ class: "empty" }, t("nobody-to-pick")),
    Search,
    found.map(row),
  ];
}

/** `row` draws each `{ creature, count, from }`, and `above` gets all those of the encounter on show. */
export const Creatures = component(({ title, leftOut = () => false, ...props }) => {
  const loaded = useFetched(rosterPath(title), store.uploads);
  const everyone = loaded?.map((one, place) => ({ ...one, from: `${title} ${place} ${one.creature.name}` }));
  return everyone && h(Listing, { key: title, everyone: everyone.filter((one) => !leftOut(one.creature)), ...props });
});

function RosterSheet({ title }) {
  const forget = async () => {
    if (confirm(t("sure-delete", title)) && (await request(rosterPath(title), { method: "DELETE" })))
      update({ sheet: null, uploads: store.uploads + 1 });
  };
  return Sheet(
    { title, tall: true },
    Creatures({ title, row: (one) => div({ class: "row", key: one.from }, About(one)) }),
    Button(t("delete-roster"), forget, { class: "danger" }),
  );
}

export const Rosters = ({ library }) => [
  p({ class: "muted" }, t("rosters-how")),
  div(
    { class: "list" },
    library.rosters.map((title) => Listed(title, null, () => openSheet(RosterSheet, { title }))),
  ),
  Chips(OpenFile()),
];
