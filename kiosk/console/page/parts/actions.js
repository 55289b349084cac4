// Draws one of the kiosk's menus: the same list of actions that its keys go through.
import { component, tags, useState } from "../dom.js";
import { intend, useFetched } from "../send.js";
import { openSheet, store } from "../store.js";
import { t } from "../words.js";
import { Button, Field, NumberPad, Sheet, Toggle, thenClose } from "./controls.js";

const { button, div, form } = tags;

function useMenu({ menu, subject = "", path = [] }) {
  const query = new URLSearchParams([["subject", subject], ...path.map((name) => ["path", name])]);
  return useFetched(`/page/menus/${menu}?${query}`, store.state.revision);
}

const choose = (place, value) => thenClose(intend("Choose", { ...place, value }));

const NumberSheet = ({ place, asks }) =>
  Sheet({ title: asks.text }, NumberPad({ values: [], typed: asks.values, onPick: (n) => choose(place, n) }));

function TextSheet({ place, asks }) {
  const [text, setText] = useState("");
  const submit = (event) => {
    event.preventDefault();
    choose(place, text);
  };
  const field = Field(asks.text, text, setText, { placeholder: asks.default, required: !asks.default });
  return Sheet({ title: asks.text }, form({ class: "row", onSubmit: submit }, field, button(null, t("ok"))));
}

function MenuSheet(place) {
  const fetched = useMenu(place);
  return Sheet({ title: fetched?.title }, Tiles(place, fetched));
}

function Tiles(from, fetched, more) {
  const tile = ({ name, text, on, opens, asks }) => {
    const place = { menu: from.menu, subject: from.subject, path: [...(from.path ?? []), name] };
    const pick = () => (opens ? openSheet(MenuSheet, place) : asks ? openSheet(asks.values ? NumberSheet : TextSheet, { place, asks }) : choose(place));
    return on === null ? Button(text, pick) : Toggle(text, on, pick);
  };
  return div({ class: "tiles" }, fetched?.actions.map(tile), more);
}

/** `Actions({ menu: "combatant", subject: id })`. Any children follow the menu's own buttons. */
export const Actions = component((props) => Tiles(props, useMenu(props), props.children));
