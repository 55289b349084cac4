// One combatant's actions, each a single tap, with the die that it will leave them.
import { h, tags, useState } from "../dom.js";
import { Button, Chips, Choice, Gone, Sheet, Toggle, thenNextTurn } from "../parts/controls.js";
import { DieBadge } from "../parts/icons.js";
import { Tags } from "../parts/track.js";
import { command, useFetched } from "../send.js";
import { entryOf, page, store } from "../store.js";
import { t } from "../words.js";
import { Knockback, turnPath } from "./knockback.js";
import { Points } from "./points.js";
import { Uses } from "./uses.js";

const { div, h2, section, small, span } = tags;
const LADDER = ["d4", "d6", "d8", "d10"];

// Whoever has no attacks in the roster is offered one for each die, named after it.
const isBareDie = ({ label }) => /^d\d+$/.test(label);
const actionName = (choice) => (choice.label && !isBareDie(choice) ? choice.label : t(`action.${choice.key}`));

function Actions({ id }) {
  const [toggles, setToggles] = useState({});
  const [last, setLast] = useState(null);
  const [picking, setPicking] = useState(false);
  const { traits, turns } = page();
  const set = (name) => (value) => {
    setLast(options);
    setToggles({ ...toggles, [name]: value });
  };
  const plain = !Object.values(toggles).some(Boolean) && turns[id];
  const fetched = useFetched(plain ? null : turnPath(id, toggles), store.state.revision);
  const fresh = plain || fetched;
  const options = fresh || last; // the buttons stay in place, but dead, for the moment that the new dice take
  if (!options) return null;

  const act = (choice) => thenNextTurn(command(choice.command));
  const action = (choice) =>
    Button(
      [
        span(
          { class: "grow" },
          actionName(choice),
          choice === other && "…",
          choice.detail && small(null, choice.detail),
        ),
        choice.die && choice !== other && DieBadge(choice.die),
      ],
      () => (choice === other ? setPicking(!picking) : act(choice)),
      { disabled: !fresh },
    );
  const own = options.choices.filter((choice) => choice.label);
  const sameAsNext = (choice) => !traits.actions && choice.key === "other" && choice.command.do === "act";
  const standard = options.choices.filter((choice) => !choice.label && !sameAsNext(choice));
  const other = traits.actions && standard.find((choice) => choice.key === "other");
  const restraints = options.restraints.map((die) => [die, die]);
  return [
    traits.actions &&
      Chips(Toggle(t("bonus"), toggles.bonus, set("bonus")), Toggle(t("object"), toggles.object, set("object"))),
    restraints.length > 0 &&
      div(
        { class: "row" },
        small({ class: "grow" }, t("restrain")),
        Choice(t("restrain"), restraints, toggles.restrain, (die) =>
          set("restrain")(die === toggles.restrain ? null : die),
        ),
      ),
    own.length > 0 && div({ class: "actions own" }, own.map(action)),
    standard.length > 0 && div({ class: "actions" }, standard.map(action)),
    picking &&
      div(
        { class: "row", role: "group", "aria-label": t("pick-die") },
        small({ class: "grow" }, t("pick-die")),
        Chips(LADDER.map((die) => Button(die, () => act({ ...other, command: { ...other.command, die } })))),
      ),
    options.hits.length > 0 && Knockback({ hits: options.hits, title: t("knock-back") }),
  ];
}

const Body = (id) => h(page().traits.declares ? Points : Actions, { id });

export function Turn({ id }) {
  const entry = entryOf(id);
  const sharing = page().track.entries.filter((one) => one.shares === entry.shares && one.status === "acting");
  return section(
    { class: "card turn", "aria-label": t("turn-of", entry.name) },
    div(
      { class: "row" },
      h2({ class: "grow" }, entry.name),
      page().traits.costs && span({ class: "muted" }, t("points-left", entry.counter)),
      sharing.length > 1 && span({ class: "muted" }, t("of-group", sharing.length)),
    ),
    div({ class: "tags" }, Tags({ ...entry, uses: [] })),
    Body(id),
    Uses(entry),
  );
}

/** The same, for somebody whose turn it is not: a readied action, a hit, a chain declared ahead. */
export const TurnSheet = ({ id }) => (entryOf(id) ? Sheet({ title: entryOf(id).name }, Body(id)) : h(Gone));
