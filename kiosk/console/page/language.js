// Each phone may choose its own language.
import { CATALOGUES } from "./catalogues.js";
import { update } from "./store.js";
import { follow } from "./stream.js";

export const LANGUAGES = Object.entries(CATALOGUES).map(([code, words]) => [code, words.language]);

export function speak(language = localStorage.getItem("language")) {
  if (language) localStorage.setItem("language", language);
  update({ language });
  follow("/api", language ? `?lang=${language}` : "");
}
