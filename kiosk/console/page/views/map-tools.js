// What a finger does on the map. A tool has `controls` to show, `draft` to draw as the finger moves, and `done`.
import { tags, useState } from "../dom.js";
import { Choice, IconButton } from "../parts/controls.js";
import { distance, turned } from "../parts/map-canvas.js";
import { intend } from "../send.js";
import { t } from "../words.js";

const { circle, div, g, output, path, polygon, polyline, rect } = tags;
const FEET_A_SQUARE = 5;
const MOST_FEET = 1000;
const MOST_POINTS = 1500;
const USUAL_FEET = { circle: 20, cone: 15, line: 30, square: 15 };
const ARROWS = { left: [-1, 0], up: [0, -1], down: [0, 1], right: [1, 0] };

export const change = (...commands) => intend("Do", { commands });
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const ends = (points) => [points[0], points[points.length - 1]];
const isTap = (points, reach) => points.every((point) => distance(point, points[0]) < reach / 2);
const hundredths = (value) => Math.round(value * 100) / 100;

/** The outline of what the table shows, `by` squares from where it is. */
export const Frame = ({ onShow }, by = [0, 0]) =>
  onShow &&
  g(
    { transform: `translate(${by})` },
    ["map-frame edge", "map-frame"].map((name) => polygon({ class: name, points: onShow.join(" ") })),
  );

export function moveTool(map) {
  function placed(by) {
    const [x, y] = [map.x, map.y].map((now, axis) => {
      const most = Math.ceil(map.squares[axis] / 2);
      return clamp(now + Math.round(by[axis]), -most, most);
    });
    return { x, y };
  }
  function dragged(points, reach) {
    const [first, last] = ends(points);
    const from = isTap(points, reach) ? [map.squares[0] / 2 + map.x, map.squares[1] / 2 + map.y] : first;
    return placed([last[0] - from[0], last[1] - from[1]]);
  }
  const pan = (to) => (to.x !== map.x || to.y !== map.y) && change({ do: "pan", ...to });
  const arrow = ([name, by]) => IconButton(name, t(`map.${name}`), () => pan(placed(turned(by, -map.turn))));
  return {
    controls: div(
      { class: "map-controls", "data-repeats": true },
      Object.entries(ARROWS).map(arrow),
      IconButton("turn", t("map.turn_right"), () => change({ do: "pan", turn: (map.turn + 90) % 360 })),
    ),
    frameBy(points, reach) {
      const to = isTap(points, reach) ? map : dragged(points, reach);
      return [to.x - map.x, to.y - map.y];
    },
    done: (points, reach) => pan(dragged(points, reach)),
  };
}

export function useFogTool(map, cover) {
  const [chosen, choose] = useState(null);
  const ways = [...(map.entry?.walls ? ["room"] : []), "brush", "rectangle"];
  const way = ways.includes(chosen) ? chosen : ways[0];
  const radius = (reach) => hundredths(clamp(0.8 * reach, 0.2, 5));
  function rectangle(points) {
    const [[left, right], [top, bottom]] = map.offset.map((first, axis) => {
      const squares = ends(points).map((point) => Math.floor(point[axis] - first));
      return [Math.min(...squares) + first, Math.max(...squares) + 1 + first];
    });
    return [left, top, right - left, bottom - top];
  }
  const [name, look] = cover ? ["cover", "map-draft covering"] : ["uncover", "map-draft"];
  return {
    controls: Choice(
      t("map.fog"),
      ways.map((each) => [each, t(`map.way.${each}`)]),
      way,
      choose,
      "map-controls",
    ),
    draft(points, reach) {
      if (way === "room" && isTap(points, reach)) return null;
      const [x, y, width, height] = rectangle(points);
      if (way === "rectangle") return rect({ class: look, x, y, width, height });
      return polyline({ class: look, points: [points[0], ...points].join(" "), "stroke-width": 2 * radius(reach) });
    },
    done(points, reach) {
      if (way === "room" && isTap(points, reach)) return intend("FogRoom", { x: points[0][0], y: points[0][1], cover });
      if (way === "rectangle") return change({ do: name, rectangle: rectangle(points) });
      const kept = points.filter((_, place) => place % Math.ceil(points.length / MOST_POINTS) === 0);
      return change({ do: name, path: kept.map((point) => point.map(hundredths)), radius: radius(reach) });
    },
  };
}

function tipOf({ x, y, angle, feet }) {
  const along = turned([feet / FEET_A_SQUARE, 0], angle);
  return [x + along[0], y + along[1]];
}
const isAimed = ({ shape }) => shape === "cone" || shape === "line";

/** With a `reach`, it has handles: one to move it by and, on a cone or line, one to aim it by. */
export function Template(template, reach, selected) {
  const { shape, x, y, angle } = template;
  const [size, half] = [template.feet / FEET_A_SQUARE, (template.width ?? FEET_A_SQUARE) / FEET_A_SQUARE / 2];
  const outlines = {
    circle: `M${size} 0A${size} ${size} 0 0 0 ${-size} 0A${size} ${size} 0 0 0 ${size} 0`,
    cone: `M0 0L${size} ${-size / 2}v${size}z`,
    line: `M0 ${-half}H${size}V${half}H0z`,
    square: `M${-size / 2} ${-size / 2}h${size}v${size}h${-size}z`,
  };
  const handles = reach ? [0, ...(isAimed(template) ? [size] : [])] : [];
  return g(
    { class: selected ? "map-template selected" : "map-template", transform: `translate(${x} ${y}) rotate(${angle})` },
    path({ d: outlines[shape] }),
    handles.map((cx) => circle({ cx, r: reach / 4 })),
  );
}

export function useSpellTool(map) {
  const [next, setNext] = useState({ shape: "circle", feet: USUAL_FEET.circle });
  const [number, select] = useState(null);
  const selected = map.templates.find((each) => each.number === number);
  const { shape, feet } = selected ?? next;

  const snapped = (point) => {
    const [x, y] = map.offset.map((first, axis) => hundredths(Math.round(2 * (point[axis] - first)) / 2 + first));
    return { x, y };
  };
  const aimed = (template, at) => ({
    ...template,
    angle: Math.round((Math.atan2(at[1] - template.y, at[0] - template.x) * 180) / Math.PI),
  });
  function drawn(points, reach) {
    const [[first, last], tap] = [ends(points), isTap(points, reach)];
    const near = (place) => distance(place, first) < 0.8 * reach;
    const moved = map.templates.find(({ x, y }) => near([x, y]));
    const turning = map.templates.find((each) => isAimed(each) && near(tipOf(each)));
    if (moved) return tap ? moved : { ...moved, ...snapped(last) };
    if (turning) return tap ? turning : aimed(turning, last);
    const free = Array.from(Array(map.templates.length + 1), (_, place) => place + 1).find(
      (each) => !map.templates.some((template) => template.number === each),
    );
    const fresh = { shape, feet, angle: -map.turn, ...snapped(isAimed({ shape }) ? first : last), free };
    return isAimed(fresh) && !tap ? aimed(fresh, last) : fresh;
  }

  function resize(by) {
    const wanted = clamp(FEET_A_SQUARE * Math.round(feet / FEET_A_SQUARE + by), FEET_A_SQUARE, MOST_FEET);
    setNext({ shape, feet: wanted });
    if (selected) change({ do: "template", ...selected, feet: wanted });
  }
  function pick(wanted) {
    select(null);
    setNext({ shape: wanted, feet: USUAL_FEET[wanted] });
  }
  return {
    number,
    controls: div(
      { class: "map-controls spells", "data-repeats": true },
      Object.keys(USUAL_FEET).map((each) =>
        IconButton(each, t(`map.shape.${each}`), () => pick(each), { "aria-pressed": each === shape }),
      ),
      IconButton("minus", t("map.smaller"), () => resize(-1), { disabled: feet <= FEET_A_SQUARE }),
      output({ "aria-label": t(`map.feet.${shape}`) }, t("map.feet", feet)),
      IconButton("plus", t("map.larger"), () => resize(1), { disabled: feet >= MOST_FEET }),
    ),
    corner: selected && IconButton("bin", t("map.remove_spell"), () => change({ do: "template_off", number })),
    draft: (points, reach) => Template(drawn(points, reach), reach, true),
    async done(points, reach) {
      const { free, ...template } = drawn(points, reach);
      const same = map.templates.includes(drawn(points, reach));
      if (same || (await change({ do: "template", ...template }))) select(template.number ?? free);
    },
  };
}
