import { classes, tags } from "../dom.js";
import { intend, post } from "../send.js";
import { acting, entryOf, page, store, update } from "../store.js";
import { t } from "../words.js";
import { CloseUp } from "./close-up.js";
import { Button, Chips, IconButton, thenNextTurn } from "./controls.js";
import { Icon } from "./icons.js";
import { MapQuestion } from "./map-question.js";
import { LateRolls } from "./rolls.js";

const { div, footer, nav, p, small, span } = tags;

const press = (path, fields) => thenNextTurn(post(path, fields));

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

/** In action points it gives up what is left, and says so. */
function LargeButton() {
  const { stage, track, traits } = page();
  const props = { class: classes("primary", store.tab !== "play" && "quiet") };
  if (track.finished) {
    const open = () => update({ tab: "fight", sheet: null, toast: null });
    return Button([span(null, t("menu.new")), Icon("next")], open, props);
  }
  const { id } = acting();
  const advance = () => press("/page/intent/Advance", { id });
  const who = stage === "play" && traits.declares && entryOf(id);
  if (!who || who.lair)
    return Button([span(null, t(`next.${stage}`)), Icon(stage === "counters" ? "check" : "next")], advance, props);
  const cost = traits.counters_stand ? t("pass.turn") : t("pass.points", who.counter);
  return Button(span(null, t("action.pass"), small(null, cost)), advance, { class: "primary quiet" });
}

export function Dock({ tabs }) {
  const { track, canUndo, canRedo } = page();
  const tab = (name) =>
    Button([Icon(name), span(null, t(`tab.${name}`))], () => update({ tab: name, sheet: null, toast: null }), {
      "aria-current": store.tab === name ? "page" : null,
    });
  return footer(
    null,
    MapQuestion() || Question() || LateRolls(),
    // Undo there would seem to undo the preparing, and not the fight.
    store.tab !== "prepare" &&
      div(
        { class: "keys" },
        key("undo", { disabled: !canUndo }),
        key("redo", { disabled: !canRedo }),
        key("back", { disabled: !canUndo || !track.round }),
        LargeButton(),
      ),
    nav({ "aria-label": t("views") }, tabs.map(tab)),
  );
}

export function Toast() {
  const { toast, slow } = store;
  if (slow && !toast) return div({ class: "toast", role: "status" }, t("sending"));
  if (!toast) return null;
  return div(
    { class: classes("toast", toast.good && "good", (store.sheet || store.tab !== "play") && "raised"), role: "alert" },
    span({ class: "grow" }, toast.text),
    toast.action && Button(toast.action.label, toast.action.run),
    IconButton("close", t("close"), () => update({ toast: null })),
  );
}
