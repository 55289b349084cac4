// Action points: a stave for each combatant, and each action as a bar from its start to its landing.
import { classes, tags } from "../dom.js";
import { entryOf } from "../store.js";
import { t } from "../words.js";

const { b, button, div, i, section, small, span } = tags;
const MOST_MARKS = 10;
const MOST_STAVES = 30;
// On the narrowest phone, a lane has room for about this many letters.
const LANE_LETTERS = 36;

const percent = (part) => `${100 * part}%`;
const between = (left, right) => ({ left: percent(left), width: percent(right - left) });

const landingOf = (bar) => bar.lands || `+${bar.shortfall}`;
const labelOf = ({ label, aimed }) => (label === "aim" ? t("action.aim") : label) + (aimed ? " +3" : "");
const fits = (bar) => `${labelOf(bar)} ${landingOf(bar)} `.length <= (bar.right - bar.left) * LANE_LETTERS;

/** "shot → 11". One that runs on into the next round has no tick yet. */
export const landingText = ({ label, tick }) => `${label}\u00a0→\u00a0${tick || t("next-round")}`.trim();

function Bar(bar) {
  return span(
    {
      class: classes("bar", bar.landed && "past", bar.secret && "secret", bar.pool),
      style: between(bar.left, bar.right),
    },
    fits(bar) && span(null, labelOf(bar)),
    b(null, landingOf(bar)),
  );
}

/** No label is cut short: those too long for their bars are written out under the lane, with what is yet to land. */
function notesOf({ bars, planned, planned_landings: landings }) {
  const written = bars.filter((bar) => !bar.landed || (bar.label && !fits(bar)));
  const told = (bar) =>
    landingText({ label: labelOf(bar), tick: landingOf(bar) }) + (bar.secret ? ` (${t("secret")})` : "");
  const chain = landings.length ? landings.map(landingText) : planned;
  return [...written.map(told), ...(chain.length ? [t("then", chain.join(", "))] : [])].join(" · ");
}

/** Of a crowd, those who act soonest. */
function soonest(staves) {
  if (staves.length <= MOST_STAVES) return staves;
  const shown = new Set([...staves].sort((one, other) => one.paid - other.paid).slice(0, MOST_STAVES));
  return staves.filter((stave) => shown.has(stave));
}

export function Barrel({ track, onPick }) {
  const { staves, marks, now } = track.barrel;
  const every = Math.ceil(marks.length / MOST_MARKS);
  const stave = (one) => {
    const { id, total, left, bars } = one;
    const entry = entryOf(id);
    return (onPick ? button : div)(
      { class: `stave ${entry.status}`, key: id, onClick: onPick && (() => onPick(id)) },
      span(
        { class: "stave-name" },
        entry.status === "acting" && "▸ ",
        entry.name,
        small(null, total),
        entry.aiming && small({ class: "aim" }, t("flag.aiming")),
      ),
      span(
        { class: "lane" },
        i({ class: "points", style: between(left, 1) }),
        now !== null && i({ class: "now", style: { left: percent(now) } }),
        bars.map(Bar),
      ),
      small({ class: "plan" }, notesOf(one)),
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
    soonest(staves).map(stave),
    staves.length > MOST_STAVES && small(null, t("and-more", staves.length - MOST_STAVES)),
  );
}
