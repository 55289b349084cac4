// The number that a map's scale still needs. It sits in the dock, since it may be asked for in any view.
import { component, tags, useState } from "../dom.js";
import { intend } from "../send.js";
import { page } from "../store.js";
import { t } from "../words.js";
import { Button, Field, IconButton, submitting } from "./controls.js";

const { button, div, form } = tags;
const INCH_MM = 25.4;

const NumberForm = component(({ asking }) => {
  const [typed, setTyped] = useState("");
  const number = Number(typed.replace(",", "."));
  const unready = { disabled: !(number > 0) };
  const send = (scale) =>
    asking === "ruler" ? intend("MeasureLine", { millimetres: number * scale }) : intend("SetMapWidth", { squares: number });
  return form(
    { class: "card question map-question", onSubmit: submitting(() => send(1)) },
    div(
      { class: "row" },
      Field(t(`map.type.${asking}`), typed, setTyped, { inputMode: "decimal", maxLength: 7 }),
      button(unready, t(asking === "ruler" ? "map.millimetres" : "ok")),
      asking === "ruler" && Button(t("map.inches"), () => send(INCH_MM), unready),
      IconButton("close", t("close"), () => intend("AskFor", { what: null })),
    ),
  );
});

export function MapQuestion() {
  const { asking } = page().map;
  return asking && NumberForm({ key: asking, asking });
}
