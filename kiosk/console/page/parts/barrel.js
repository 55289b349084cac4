// Action points: a stave for each combatant, and each action as a bar from its start to its landing.
import { classes, tags } from "../dom.js";
import { t } from "../words.js";

const { b, button, div, i, section, small, span } = tags;
const MOST_MARKS = 10;

const percent = (part) => `${100 * part}%`;
const between = (left, right) => ({ left: percent(left), width: percent(right - left) });

function Bar(bar) {
  const landing = bar.lands || `+${bar.shortfall}`;
  const name = [bar.secret && t("secret"), bar.label].filter(Boolean).join(": ");
  return span(
    {
      class: classes("bar", bar.landed && "past", bar.secret && "secret", bar.pool),
      style: between(bar.left, bar.right),
      title: `${name} → ${landing}`,
    },
    span(null, name),
    b(null, landing),
  );
}

export function Barrel({ track, onPick }) {
  const { staves, marks, now } = track.barrel;
  const every = Math.ceil(marks.length / MOST_MARKS);
  const stave = ({ id, total, left, bars, planned }) => {
    const entry = track.entries.find((one) => one.id === id);
    return (onPick ? button : div)(
      { class: `stave ${entry.status}`, key: id, onClick: onPick && (() => onPick(id)) },
      span(
        { class: "stave-name" },
        entry.status === "acting" && "▸ ",
        entry.name,
        small(null, total),
        planned.length > 0 && small({ class: "plan" }, t("then", planned.join(", "))),
      ),
      span(
        { class: "lane" },
        i({ class: "points", style: between(left, 1) }),
        bars.map(Bar),
        now !== null && i({ class: "now", style: { left: percent(now) } }),
      ),
    );
  };
  return section(
    { class: "barrel", "aria-label": t("barrel") },
    div(
      { class: "ticks", "aria-hidden": true },
      marks.filter((_, place) => place % every === 0).map(({ at, label }) => small({ style: { left: percent(at) } }, label)),
    ),
    staves.map(stave),
  );
}
