import { classes, component, range, tags, useEffect, useRef, useState } from "../dom.js";
import { closeSheet } from "../store.js";
import { t } from "../words.js";
import { Icon } from "./icons.js";

const { button, div, form, h2, h3, input, label, output, section, span } = tags;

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

export function Stepper(name, value, onChange, { min = 0, max = 100 } = {}) {
  const now = typeof value === "number" ? value : 1; // a count may be dice, until the GM sets it
  return div(
    { class: "stepper", role: "group", "aria-label": name, "data-repeats": true },
    IconButton("minus", t("fewer"), () => onChange(now - 1), { disabled: now <= min }),
    output(null, value),
    IconButton("plus", t("more"), () => onChange(now + 1), { disabled: now >= max }),
  );
}

export const Row = (text, ...controls) => div({ class: "row" }, span({ class: "grow" }, text), ...controls);

/** Numbers to tap, and a box for any other within `typed`, a pair of limits. */
export const NumberPad = component(({ values, current, onPick, typed }) => {
  const [other, setOther] = useState("");
  const submit = (event) => {
    event.preventDefault();
    onPick(Number(other));
  };
  const key = (value) => Button(value, () => onPick(value), { "aria-pressed": value === current });
  return [
    div({ class: "pad" }, values.map(key)),
    typed &&
      form(
        { class: "row", onSubmit: submit },
        Field(t("other-number"), other, setOther, { type: "number", required: true, min: typed[0], max: typed[1] }),
        button({ type: "submit" }, t("ok")),
      ),
  ];
});

/** The pad for a counter that may take any value from `low` to `high`. */
export function CounterPad([low, high], current, onPick) {
  const open = high > 20;
  return NumberPad({
    values: range(Math.max(low, 1), Math.min(high, 20)),
    current,
    onPick,
    typed: open && [low, high],
  });
}

/** Slides over the view, and leaves the dock in reach. */
export const Sheet = component(({ title, tall, children }) => {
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
      div({ class: "sheet-title" }, h2(null, title), IconButton("close", t("close"), closeSheet)),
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
