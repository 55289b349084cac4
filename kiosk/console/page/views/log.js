import { tags } from "../dom.js";
import { Section } from "../parts/controls.js";
import { useFetched } from "../send.js";
import { language, store } from "../store.js";
import { t } from "../words.js";

const { a, div, li, ol } = tags;
const FILES = ["log.txt", "log.csv", "fight.jsonl"];

export function LogView() {
  const lines = useFetched("/page/log", store.state.revision) ?? [];
  const link = (file) =>
    a({ class: "button", href: `/api/export/${file}?lang=${language()}`, download: file }, t(file));
  return [
    Section(t("export"), div({ class: "chips" }, FILES.map(link))),
    Section(t("newest-first"), ol({ class: "log" }, lines.map((line) => li(null, line)).reverse())),
  ];
}
