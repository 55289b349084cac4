// A combatant's limited uses, such as legendary actions, each counted off with one tap.
import { Row, Stepper } from "../parts/controls.js";
import { command } from "../send.js";

export const Uses = ({ id, uses }) =>
  uses.map(({ label, left, most }) =>
    Row(
      label,
      Stepper(label, left, (next) => command({ do: "spend", id, label, count: left - next }), { max: most, of: most }),
    ),
  );
