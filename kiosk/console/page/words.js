import { PHRASES } from "./phrases.js";
import { language } from "./store.js";

/** A phrase in the page's language. One that a newer rule system brings, and the page lacks, shows as its key. */
export function t(key, ...values) {
  const phrase = PHRASES[key]?.[language() === "ru" ? 1 : 0] ?? key.split(".").pop();
  return phrase.replace(/\{(\d)\}/g, (_, place) => values[place]);
}
