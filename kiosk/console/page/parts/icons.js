import { tags } from "../dom.js";
import { t } from "../words.js";

const { path, polygon, span, svg } = tags;

const STROKES = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  back: "m15 5-7 7 7 7",
  next: "m9 5 7 7-7 7",
  check: "m4 12 5 6L20 6",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  map: "m3 6 6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  left: "M20 12H4m6-6-6 6 6 6",
  right: "M4 12h16m-6-6 6 6-6 6",
  up: "M12 20V4m-6 6 6-6 6 6",
  down: "M12 4v16m-6-6 6 6 6-6",
  turn: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  "zoom-in": "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M15 15l6 6M7 10h6M10 7v6",
  "zoom-out": "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M15 15l6 6M7 10h6",
  options: "M4 12a1 1 0 1 0 0-.1M11 12a1 1 0 1 0 0-.1M18 12a1 1 0 1 0 0-.1",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14",
  circle: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18",
  cone: "M3 12 21 3v18z",
  line: "M2 9h20v6H2z",
  square: "M4 4h16v16H4z",
  play: "M12 2 21 12 12 22 3 12zM3 12h18",
  table: "M3 7h4l2-3h6l2 3h4v13H3zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  fight: "M5 21V4h13l-3 4 3 4H5",
  prepare: "M9 4h6v3H9zM7 5H5v16h14V5h-2M9 12h6M9 16h4",
  moon: "M20 14A8 8 0 1 1 10 4a6.5 6.5 0 0 0 10 10",
  heart: "M12 20 4.5 12.5a4.7 4.7 0 0 1 7.5-5.5 4.7 4.7 0 0 1 7.5 5.5z",
  erase: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
  rig: "M4 7h16M4 17h16M9 4v6M15 14v6",
};
const OUTLINES = {
  d4: "20,1 39,36 1,36",
  d6: "4,4 36,4 36,36 4,36",
  d8: "20,0 35,20 20,40 5,20",
  d10: "20,0 39,19 36,29 20,39 4,29 1,19",
  other: "20,1 37,10 37,30 20,39 3,30 3,10",
};

export const Icon = (name) =>
  svg({ class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, path({ d: STROKES[name] }));

/** A die by its outline and its name. */
export const DieBadge = (die) =>
  span(
    { class: "die-badge" },
    svg({ viewBox: "0 0 40 40", "aria-hidden": true }, polygon({ points: OUTLINES[die] ?? OUTLINES.other })),
    die === "any" ? t("any-die") : die,
  );
