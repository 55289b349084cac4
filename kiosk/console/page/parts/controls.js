import { classes, component, h, range, tags, useEffect, useRef, useState } from "../dom.js";
import { closeSheet, store } from "../store.js";
import { t } from "../words.js";
import { Icon } from "./icons.js";

const { button, div, form, h2, h3, input, label, option, output, section, select, small, span } = tags;

export const Button = (text, onClick, props = {}) => button({ type: "button", onClick, ...props }, text);

export const IconButton = (icon, name, onClick, props = {}) =>
  Button(Icon(icon), onClick, { "aria-label": name, class: "square", ...props });

/** A button that stays pressed, and shows it with a tick as well as a colour. */
export const Toggle = (text, on, onChange, props = {}) =>
  Button([on && Icon("check"), span(null, text)], () => onChange(!on), { "aria-pressed": Boolean(on), ...props });

export const Chips = (...children) => div({ class: "chips" }, ...children);

/** One of several `[value, text]` pairs. */
export const Choice = (name, options, chosen, onChange, layout = "chips") =>
  div(
    { class: layout, role: "group", "aria-label": name },
    options.map(([value, text]) => Toggle(text, value === chosen, () => onChange(value))),
  );

export const Section = (title, ...children) => section({ "aria-label": title }, h3(null, title), ...children);

export const Field = (name, value, onChange, props = {}) =>
  label(
    { class: "field" },
    span(null, name),
    input({ value, maxLength: 80, autocomplete: "off", onInput: (event) => onChange(event.target.value), ...props }),
  );

/** A whole number, or null while the box is empty. */
export const NumberField = (name, value, onChange, props = {}) =>
  Field(name, value ?? "", (typed) => onChange(typed === "" ? null : Number(typed)), {
    type: "number",
    min: 0,
    max: 999,
    inputMode: props.min < 0 ? null : "numeric",
    ...props,
  });

/** One of several `[value, text]` pairs, in the room of one line. */
export const Select = (name, options, chosen, onChange) =>
  label(
    { class: "field" },
    span(null, name),
    select(
      { "aria-label": name, onChange: (event) => onChange(options[event.target.selectedIndex][0]) },
      options.map(([value, text]) => option({ selected: value === chosen }, text)),
    ),
  );

export const submitting = (run) => (event) => {
  event.preventDefault();
  run();
};

/** A view's parts under a row of their names. `parts` maps a phrase's key to a component. */
export const Parts = component(({ name, parts, first = Object.keys(parts)[0], ...props }) => {
  const [part, setPart] = useState(first);
  const names = Object.keys(parts).map((key) => [key, t(key)]);
  return [Choice(name, names, part, setPart, "segments"), h(parts[part], props)];
});

/** A wide button: a name, a line about it, and what a tap does. */
export const Listed = (name, about, onClick, sign = Icon("next")) =>
  Button([span({ class: "grow" }, name, about && small(null, about)), sign], onClick, { class: "listed" });

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export function Stepper(name, value, onChange, { min = 0, max = 100, of } = {}) {
  const now = typeof value === "number" ? value : 1; // a count may be dice, until the GM sets it
  return div(
    { class: "stepper", role: "group", "aria-label": name, "data-repeats": true },
    IconButton("minus", t("fewer"), () => onChange(now - 1), { disabled: now <= min }),
    output(null, value, of && `/${of}`),
    IconButton("plus", t("more"), () => onChange(now + 1), { disabled: now >= max }),
  );
}

export const Row = (text, ...controls) => div({ class: "row" }, span({ class: "grow" }, text), ...controls);

/** Numbers to tap, and a box for any other within `typed`, a pair of limits. */
export const NumberPad = component(({ values, current, onPick, typed }) => {
  const [other, setOther] = useState("");
  const [below, setBelow] = useState(false);
  const pick = (value) => onPick(below ? -Math.abs(value) : value);
  const key = (value) => Button(below ? `−${value}` : value, () => pick(value), { "aria-pressed": value === current });
  return [
    div({ class: "pad" }, values.map(key)),
    typed &&
      form(
        { class: "row fields", onSubmit: submitting(() => pick(Number(other))) },
        typed[0] < 0 && Toggle("−", below, setBelow, { "aria-label": t("negative") }), // phones' number keys lack it
        Field(t("other-number"), other, setOther, { type: "number", required: true, min: typed[0], max: typed[1] }),
        button({ type: "submit" }, t("ok")),
      ),
  ];
});

/** The pad for a counter that may take any value from `low` to `high`. */
export function CounterPad([low, high], current, onPick, typed = high > 20 && [low, high]) {
  return NumberPad({
    values: range(Math.max(low, 1), Math.min(high, 20)),
    current,
    onPick,
    typed,
  });
}

/** Slides over the view, and leaves the dock in reach. */
export const Sheet = component(({ title, about, tall, children }) => {
  const panel = useRef();
  useEffect(() => panel.current.focus(), []);
  return div(
    { class: "veil", onClick: (event) => event.target === event.currentTarget && closeSheet() },
    div(
      {
        class: classes("sheet", tall && "tall"),
        role: "dialog",
        "aria-label": title,
        tabIndex: -1,
        ref: panel,
        onKeyDown: (event) => event.key === "Escape" && closeSheet(),
      },
      div(
        { class: "sheet-title" },
        h2({ class: "grow" }, title, about && small(null, about)),
        IconButton("close", t("close"), closeSheet),
      ),
      div({ class: "sheet-body" }, children),
    ),
  );
});

/** For a sheet whose subject has left the table. */
export function Gone() {
  useEffect(closeSheet, []);
  return null;
}

export const thenClose = async (sent) => (await sent) && closeSheet();

/** The next turn is at the top of the view, wherever the GM had scrolled to. */
export async function thenNextTurn(sent) {
  if (!(await sent)) return false;
  closeSheet();
  if (store.tab === "play") document.querySelector("main").scrollTo(0, 0);
  return true;
}

/** Asks for one line of text. `onDone` resolves to true once it is taken. */
export function TextSheet({ title, text = "", onDone, ...props }) {
  const [typed, setTyped] = useState(text);
  const box = useRef();
  useEffect(() => box.current.focus(), []);
  return Sheet(
    { title },
    form(
      { class: "row fields", onSubmit: submitting(() => thenClose(onDone(typed.trim()))) },
      Field(title, typed, setTyped, { required: true, ...props, ref: box }),
      button({ class: "primary" }, t("ok")),
    ),
  );
}
