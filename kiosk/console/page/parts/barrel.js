// Action points: a stave for each combatant, and each action as a bar from its start to its landing.
import { classes, tags } from "../dom.js";
import { t } from "../words.js";

const { b, button, div, i, section, small, span } = tags;
const MOST_MARKS = 10;

const percent = (part) => `${100 * part}%`;
const between = (left, right) => ({ left: percent(left), width: percent(right - left) });

const landingOf = (bar) => bar.lands || `+${bar.shortfall}`;

function Bar(bar) {
  return span(
    {
      class: classes("bar", bar.landed && "past", bar.secret && "secret", bar.pool),
      style: between(bar.left, bar.right),
    },
    span(null, bar.label),
    b(null, landingOf(bar)),
  );
}

export function Barrel({ track, onPick }) {
  const { staves, marks, now } = track.barrel;
  const every = Math.ceil(marks.length / MOST_MARKS);
  const stave = ({ id, total, left, bars, planned }) => {
    const entry = track.entries.find((one) => one.id === id);
    const coming = bars.find((bar) => !bar.landed);
    const notes = [
      coming?.secret && t("secret"),
      coming && `${coming.label} → ${landingOf(coming)}`,
      planned.length > 0 && t("then", planned.join(", ")),
    ];
    return (onPick ? button : div)(
      { class: `stave ${entry.status}`, key: id, onClick: onPick && (() => onPick(id)) },
      span(
        { class: "stave-name" },
        entry.status === "acting" && "▸ ",
        entry.name,
        small(null, total),
        small({ class: "plan" }, notes.filter(Boolean).join(" · ")),
      ),
      span(
        { class: "lane" },
        i({ class: "points", style: between(left, 1) }),
        now !== null && i({ class: "now", style: { left: percent(now) } }),
        bars.map(Bar),
      ),
    );
  };
  return section(
    { class: "barrel", "aria-label": t("barrel") },
    div(
      { class: "ticks", "aria-hidden": true },
      marks
        .filter((_, place) => place % every === 0)
        .map(({ at, label }) => small({ style: { left: percent(at) } }, label)),
    ),
    staves.map(stave),
  );
}
