import { tags } from "../dom.js";
import { t } from "../words.js";

const { img, span } = tags;

/** A counter added by hand has a negative id, and no picture even if it has a place. */
export const isSeen = (die) => die.id > 0 && Boolean(die.box);

/** The address changes when the die is read anew, which fetches the new picture. */
export function CloseUp(die) {
  if (!isSeen(die)) return span({ class: "close-up none" }, t("by-hand"));
  const src = `/page/dice/${die.id}.jpg?at=${[die.value, ...die.box.map(Math.round)]}`;
  return span({ class: "close-up" }, img({ src, alt: "" }));
}
