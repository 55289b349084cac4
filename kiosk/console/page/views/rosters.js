// Choosing a roster, or sending a new one from the phone, and finding a creature in it.
import { tags } from "../dom.js";
import { Field, Toggle } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { request, tell } from "../send.js";
import { t } from "../words.js";

const { div, input, label, p, small, span } = tags;
const MOST_ROWS = 30;
const MOST_PROBLEMS = 5;

export const rosterPath = (title) => (title ? `/page/rosters/${encodeURIComponent(title)}` : null);

/** `onChange` gets the title, or "" for none. After an upload, the title is not yet among `titles`. */
export function RosterChoice(titles, chosen, onChange) {
  const upload = async ({ target }) => {
    const [file] = target.files;
    const kept = file && (await request(rosterPath(file.name), { method: "PUT", body: file }));
    target.value = "";
    if (!kept) return;
    const more = kept.problems.length - MOST_PROBLEMS;
    if (kept.problems.length)
      tell([...kept.problems.slice(0, MOST_PROBLEMS), more > 0 ? t("and-more", more) : ""].join("\n"));
    onChange(kept.title, true);
  };
  return div(
    { class: "chips" },
    titles.map((title) => Toggle(title, title === chosen, (on) => onChange(on ? title : ""))),
    label({ class: "button" }, Icon("plus"), t("upload"), input({ type: "file", class: "unseen", onChange: upload })),
  );
}

export const About = ({ name, size, hidden, player }) =>
  span(
    { class: "grow" },
    name,
    small(
      null,
      [t(size ? `size.${size}` : "size.unknown"), player && t("player"), hidden && t("flag.hidden")]
        .filter(Boolean)
        .join(" · "),
    ),
  );

/** A bestiary is too long to scroll, so a long list gets a search box. */
export function Found(creatures, search, setSearch, row) {
  const found = creatures.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  return [
    (creatures.length > 8 || search) && Field(t("search"), search, setSearch, { type: "search" }),
    found.slice(0, MOST_ROWS).map(row),
    found.length > MOST_ROWS && p({ class: "muted" }, t("and-more", found.length - MOST_ROWS)),
  ];
}
