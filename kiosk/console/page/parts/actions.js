// Draws one of the kiosk's menus: the same list of actions that its keys go through.
import { component, h, tags } from "../dom.js";
import { intend, useFetched } from "../send.js";
import { openSheet, store } from "../store.js";
import { Button, NumberPad, Sheet, TextSheet, Toggle, thenClose } from "./controls.js";

const { div } = tags;

function useMenu({ menu, subject = "", path = [] }) {
  const query = new URLSearchParams([["subject", subject], ...path.map((name) => ["path", name])]);
  return useFetched(`/page/menus/${menu}?${query}`, store.state.revision);
}

const choose = (place, value) => thenClose(intend("Choose", { ...place, value }));

const NumberSheet = ({ place, asks }) =>
  Sheet({ title: asks.text }, NumberPad({ values: [], typed: asks.values, onPick: (n) => choose(place, n) }));

const AskSheet = ({ place, asks }) =>
  h(TextSheet, {
    title: asks.text,
    placeholder: asks.default,
    required: !asks.default,
    onDone: (value) => intend("Choose", { ...place, value }),
  });

function MenuSheet(place) {
  const fetched = useMenu(place);
  return Sheet({ title: fetched?.title }, Tiles(place, fetched));
}

function Tiles(from, fetched, more) {
  const tile = ({ name, text, on, opens, asks }) => {
    const place = { menu: from.menu, subject: from.subject, path: [...(from.path ?? []), name] };
    const ask = () => openSheet(asks.values ? NumberSheet : AskSheet, { place, asks });
    const pick = () => (opens ? openSheet(MenuSheet, place) : asks ? ask() : choose(place));
    return on === null ? Button(text, pick) : Toggle(text, on, pick);
  };
  return div({ class: "tiles" }, fetched?.actions.map(tile), more);
}

/** `Actions({ menu: "combatant", subject: id })`. Any children follow the menu's own buttons. */
export const Actions = component((props) => Tiles(props, useMenu(props), props.children));
