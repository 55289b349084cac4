// A long list is cut short, and gets a search box.
import { tags, useState } from "../dom.js";
import { Field } from "../parts/controls.js";
import { t } from "../words.js";

const { p } = tags;
const MOST_ROWS = 30;
const SEARCH_FROM = 16;

const folded = (text) => text.normalize().toLowerCase().replaceAll("ё", "е").trim();

/** Gives the things to list, and the controls that go above them. */
export function useSearch(things, nameOf = (thing) => thing.name) {
  const [search, setSearch] = useState("");
  const wanted = folded(search);
  const found = wanted ? things.filter((thing) => folded(nameOf(thing)).includes(wanted)) : things;
  const controls = [
    (things.length >= SEARCH_FROM || search) && Field(t("search"), search, setSearch, { type: "search" }),
    found.length > MOST_ROWS && p({ class: "muted" }, t("first-of", MOST_ROWS, found.length)),
    wanted && !found.length && p({ class: "muted" }, t("none-found")),
  ];
  return [found.slice(0, MOST_ROWS), controls];
}
