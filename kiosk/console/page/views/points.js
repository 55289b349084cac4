// Declaring actions that cost points: presets, chains, and a cost that is not among the presets.
import { range, tags, useState } from "../dom.js";
import { Button, Chips, Field, NumberPad, Toggle } from "../parts/controls.js";
import { command, useFetched } from "../send.js";
import { closeSheet, page, store } from "../store.js";
import { t } from "../words.js";
import { turnPath } from "./knockback.js";

const { b, div, p, small, span } = tags;

export const isUnderWay = (id) => {
  const stave = page().track.barrel?.staves.find((one) => one.id === id);
  return Boolean(stave?.planned.length || stave?.bars.some((bar) => !bar.landed));
};

export function Points({ id }) {
  const { turns, details } = page();
  const [chain, setChain] = useState(null);
  const [other, setOther] = useState(details[id].costs.length ? null : { label: "" });
  const fetched = useFetched(turns[id] ? null : turnPath(id, {}), store.state.revision);
  const choices = (turns[id] ?? fetched)?.choices ?? [];

  const send = async (...commands) => {
    if (!(await command(...commands))) return;
    setChain(null);
    closeSheet();
  };
  const declare = (action, ...before) =>
    chain ? setChain([...chain, action]) : send(...before, { do: "act", id, ...action });
  const declareOther = (cost) => {
    const action = { label: other.label.trim(), cost, pool: other.mental ? "mental" : null };
    const costs = [...details[id].costs.filter((kept) => kept.label !== action.label), action];
    declare(action, ...(action.label ? [{ do: "change", id, costs }] : []));
  };
  const priceOf = ({ label, cost }) =>
    choices.find((choice) => choice.key === "preset" && choice.label === label)?.detail ?? cost;
  const preset = (action) =>
    Button(
      [
        span({ class: "grow" }, action.label, action.pool === "mental" && small(null, t("mental"))),
        b(null, priceOf(action)),
      ],
      () => declare(action),
      {
        "data-repeats": chain ? true : null,
      },
    );
  const standard = (choice) =>
    Button([span({ class: "grow" }, t(`action.${choice.key}`)), b(null, choice.detail)], () => send(choice.command));
  const named = (action) => `${action.label} ${action.cost}`.trim();

  return [
    div({ class: "actions own" }, details[id].costs.map(preset)),
    !chain &&
      div({ class: "actions" }, choices.filter((choice) => !["preset", "cancel"].includes(choice.key)).map(standard)),
    chain && [
      p({ class: "chain", role: "status" }, chain.map(named).join(" → ") || t("chain-how")),
      chain.length > 0 &&
        Chips(
          Button(t("declare-chain"), () => send({ do: "chain", id, actions: chain })),
          Button(
            t("keep-repeating", named(chain.at(-1))),
            () => send({ do: "chain", id, actions: chain, repeat: true }),
            {
              class: "primary",
            },
          ),
        ),
    ],
    Chips(
      Toggle(t("chain"), chain, (on) => setChain(on ? [] : null)),
      Toggle(t("other-cost"), other, (on) => setOther(on ? { label: "" } : null)),
      isUnderWay(id) && Button(t("cancel-action"), () => send({ do: "cancel", id })),
    ),
    other && [
      div(
        { class: "row" },
        Field(t("action-name"), other.label, (label) => setOther({ ...other, label })),
        details[id].mental > 0 && Toggle(t("mental"), other.mental, (mental) => setOther({ ...other, mental })),
      ),
      NumberPad({ values: range(1, 10), onPick: declareOther, typed: [0, 9999] }),
    ],
  ];
}
