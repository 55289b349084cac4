// What every view shows: the kiosk's notices, and the button that blacks the table out.
import { tags } from "../dom.js";
import { intend } from "../send.js";
import { page } from "../store.js";
import { t } from "../words.js";
import { IconButton } from "./controls.js";

const { div, p } = tags;

export function Notices() {
  const notice = ({ text, level }) =>
    p({ class: `notice ${level}`, role: "status" }, level === "warning" && "⚠ ", text);
  const { notices } = page();
  return notices.length > 0 && div({ class: "notices" }, notices.map(notice));
}

export function BlackoutButton() {
  const { blackout } = page();
  return IconButton("moon", t("blackout"), () => intend("SetBlackout", { on: !blackout }), {
    "aria-pressed": blackout,
  });
}
