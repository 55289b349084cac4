// Each phone may choose its own language.
import { update } from "./store.js";
import { follow } from "./stream.js";

export const LANGUAGES = [
  ["en", "English"],
  ["ru", "Русский"],
];

export function speak(language = localStorage.getItem("language")) {
  if (language) localStorage.setItem("language", language);
  update({ language });
  follow("/api", language ? `?lang=${language}` : "");
}
