import { CATALOGUES } from "./catalogues.js";
import { language } from "./store.js";

/** A phrase in the page's language. One that a newer rule system brings, and the page lacks, shows as its key. */
export function t(key, ...values) {
  const phrase = (CATALOGUES[language()] ?? CATALOGUES.en)[key] ?? key.split(".").pop();
  return phrase.replace(/\{(\d)\}/g, (_, place) => values[place]);
}
