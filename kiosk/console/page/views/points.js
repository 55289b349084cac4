// Declaring actions that cost points: presets, chains, and a cost that is not among the presets.
import { range, tags, useEffect, useState } from "../dom.js";
import { landingText } from "../parts/barrel.js";
import { Button, Chips, Field, NumberPad, Toggle, thenNextTurn } from "../parts/controls.js";
import { command, request, useFetched } from "../send.js";
import { page, store } from "../store.js";
import { t } from "../words.js";
import { turnPath } from "./knockback.js";

const { b, div, p, small, span } = tags;

/** Where the chain would land, if its last action were repeated. */
function useLandings(id, chain) {
  const [preview, setPreview] = useState(null);
  useEffect(() => {
    let wanted = chain?.length > 0;
    const body = JSON.stringify({ id, actions: chain, repeat: true });
    if (wanted)
      request("/page/chain", { method: "POST", body }).then((found) => wanted && setPreview({ chain, found }));
    return () => (wanted = false);
  }, [chain]);
  return (preview?.chain === chain && preview.found) || [];
}

export function Points({ id }) {
  const { turns, casters } = page();
  const [chain, setChain] = useState(null);
  const [typed, setOther] = useState();
  const landings = useLandings(id, chain);
  const fetched = useFetched(turns[id] ? null : turnPath(id, {}), store.state.revision);
  const choices = (turns[id] ?? fetched)?.choices;
  if (!choices) return null;
  const presets = choices.filter((choice) => choice.key === "preset");
  const other = typed === undefined && !presets.length ? { label: "" } : typed;

  const send = async (sent) => (await thenNextTurn(command(sent))) && setChain(null);
  const declare = ({ label, cost, pool, shot }) =>
    chain ? setChain([...chain, { label, cost, pool, shot }]) : send({ do: "act", id, label, cost, pool, shot });
  const declareOther = (cost) => declare({ label: other.label.trim(), cost, pool: other.mental ? "mental" : null });
  const preset = ({ label, detail, command: action }) =>
    Button(
      [span({ class: "grow" }, label, action.pool === "mental" && small(null, t("mental"))), b(null, detail)],
      () => declare(action),
      { "data-repeats": chain ? true : null },
    );
  const standard = (choice) =>
    Button([span({ class: "grow" }, t(`action.${choice.key}`)), b(null, choice.detail)], () => send(choice.command));
  const named = ({ label = "", cost }) => `${label} ${cost}`.trim();
  const repeated = landings.slice(chain?.length).map(({ tick }) => tick || t("next-round"));
  const cancel = choices.find((choice) => choice.key === "cancel");

  return [
    div({ class: "actions own" }, presets.map(preset)),
    !chain &&
      div({ class: "actions" }, choices.filter((choice) => !["preset", "cancel"].includes(choice.key)).map(standard)),
    chain && [
      p(
        { class: "chain", role: "status" },
        chain.map((link, place) => (landings[place] ? landingText(landings[place]) : named(link))).join(" · "),
        !chain.length && t("chain-how"),
        repeated.length > 0 && small(null, t("repeats-land", repeated.join(", "))),
      ),
      chain.length > 0 &&
        Chips(
          Button(t("declare-chain"), () => send({ do: "chain", id, actions: chain })),
          Button(
            t("keep-repeating", named(chain[chain.length - 1])),
            () => send({ do: "chain", id, actions: chain, repeat: true }),
            { class: "primary" },
          ),
        ),
    ],
    Chips(
      Toggle(t("chain"), chain, (on) => setChain(on ? [] : null)),
      Toggle(t("other-cost"), other, (on) => setOther(on ? { label: "" } : null)),
      cancel && Button(t("cancel-action"), () => send(cancel.command)),
    ),
    other && [
      div(
        { class: "row fields" },
        Field(t("action-name"), other.label, (label) => setOther({ ...other, label })),
        casters.includes(id) && Toggle(t("mental"), other.mental, (mental) => setOther({ ...other, mental })),
      ),
      NumberPad({ values: range(1, 10), onPick: declareOther, typed: [0, 9999] }),
    ],
  ];
}
