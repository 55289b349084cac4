import { classes, tags } from "../dom.js";
import { intend, post } from "../send.js";
import { acting, page, store, update } from "../store.js";
import { t } from "../words.js";
import { CloseUp } from "./close-up.js";
import { Button, Chips, IconButton } from "./controls.js";
import { Icon } from "./icons.js";

const { div, footer, nav, p, span } = tags;

async function press(path, fields) {
  if (await post(path, fields)) update({ sheet: null, lastAttack: null });
}

const key = (name, props) => Button([Icon(name), span(null, t(name))], () => press(`/api/${name}`), props);

/** One question at a time, just over the thumb, whichever view is open. */
function Question() {
  const [asked] = page().questions;
  if (!asked || store.sheet) return null;
  const die = page().dice.find(({ id }) => id === asked.mark);
  const answer = (option, place) => Button(option, () => intend("Answer", { question: asked.id, option: place }));
  return div(
    { class: "card question", role: "alert" },
    div({ class: "row" }, die && CloseUp(die), p(null, asked.text)),
    Chips(asked.options.map(answer)),
  );
}

export function Dock({ tabs }) {
  const { stage, track, canUndo, canRedo } = page();
  const counting = stage === "counters";
  const tab = (name) =>
    Button([Icon(name), span(null, t(`tab.${name}`))], () => update({ tab: name, sheet: null, toast: null }), {
      "aria-current": store.tab === name ? "page" : null,
    });
  return footer(
    null,
    Question(),
    div(
      { class: "keys" },
      key("undo", { disabled: !canUndo }),
      key("redo", { disabled: !canRedo }),
      key("back", { disabled: !canUndo || !track.round }),
      Button(
        [span(null, t(`next.${stage}`)), Icon(counting ? "check" : "next")],
        () => press("/page/intent/Advance", { id: acting().id }),
        {
          class: classes("primary", store.tab !== "play" && "quiet"),
        },
      ),
    ),
    nav({ "aria-label": t("views") }, tabs.map(tab)),
  );
}

export function Toast() {
  const { toast, sending } = store;
  if (sending) return div({ class: "toast late", role: "status" }, t("sending"));
  if (!toast) return null;
  return div(
    { class: classes("toast", toast.good && "good"), role: "alert" },
    span({ class: "grow" }, toast.text),
    toast.action && Button(toast.action.label, toast.action.run),
    IconButton("close", t("close"), () => update({ toast: null })),
  );
}
