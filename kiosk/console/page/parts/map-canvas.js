// The GM's picture of the map, turned as it lies on the table. Places are in the map's squares.
import { component, range, tags, useRef, useState } from "../dom.js";
import { t } from "../words.js";
import { IconButton } from "./controls.js";

const { div, g, image, path, svg } = tags;
const CELLS = 8; // of fog, along a square's side
const MARGIN = 1.06;
const MOST_ZOOM = 12;
const BARE_TABLE = [30, 16];

export function turned([x, y], degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => part((degrees * Math.PI) / 180));
  return [x * cos - y * sin, x * sin + y * cos];
}

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function boxOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** What is in view before any zoom: all of the map, and room for the table's frame. It does not follow a pan. */
function wholeOf({ squares, turn, onShow }) {
  const [width, height] = onShow ? [0, 0] : BARE_TABLE;
  const map = boxOf([[0, 0], turned(squares ?? [0, 0], turn)]);
  const table = onShow ? boxOf(onShow.map((point) => turned(point, turn))) : { width, height };
  if (squares) return { ...map, width: Math.max(map.width, Math.min(table.width, 1.5 * map.width)) };
  return { ...table, x: 0, y: 0 };
}

function fogPath(bands, [across, down]) {
  const [x, y] = [across, down].map((most) => (cell) => Math.min(cell / CELLS, most));
  const runs = ([top, bottom, ...edges]) =>
    range(0, edges.length - 2, 2).map((at) => `M${x(edges[at])} ${y(top)}H${x(edges[at + 1])}V${y(bottom)}H${x(edges[at])}z`);
  return bands.flatMap(runs).join("");
}

function gridPath({ squares, offset }) {
  const [low, high] = squares ? [[0, 0], squares] : [[-60, -60], [60, 60]]; // prettier-ignore
  const columns = range(low[0] + offset[0], high[0]).map((x) => `M${x} ${low[1]}V${high[1]}`);
  return [...columns, ...range(low[1] + offset[1], high[1]).map((y) => `M${low[0]} ${y}H${high[0]}`)].join("");
}

/**
 * One finger draws: `onDraw(points, reach)` is called as it moves, and `onDone(points, reach)` when it lifts, or with
 * no points if a second finger came down to zoom. `reach` is a fingertip's radius in squares.
 * `children` is a function of that reach, and gives what is drawn over the map.
 */
export const MapCanvas = component(({ map, onDraw, onDone, corner, children: overlay }) => {
  const [zoomed, setZoomed] = useState(null);
  const [outer, inner, touch] = [useRef(), useRef(), useRef({ fingers: new Map(), points: null })];
  const whole = wholeOf(map);
  const box = zoomed ?? whole;
  const pixels = outer.current?.getBoundingClientRect() ?? { width: 336, height: 260 };
  const squaresAPixel = MARGIN * Math.max(box.width / pixels.width, box.height / pixels.height);
  const reach = 22 * squaresAPixel;

  function placeOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(inner.current.getScreenCTM().inverse());
    return [x, y];
  }

  function pinchOf() {
    const [a, b] = touch.current.fingers.values();
    const middle = [(a[0] + b[0] - pixels.width) / 2 - pixels.left, (a[1] + b[1] - pixels.height) / 2 - pixels.top];
    return { middle, spread: Math.max(1, distance(a, b)) };
  }

  function pinch() {
    const [now, { from, start, unit }] = [pinchOf(), touch.current.pinch];
    const least = whole.width / MOST_ZOOM / start.width;
    const scale = Math.min(Math.max(from.spread / now.spread, least), (1.5 * whole.width) / start.width);
    const [x, y] = [0, 1].map((axis) => unit * (from.middle[axis] - scale * now.middle[axis]));
    setZoomed({ x: start.x + x, y: start.y + y, width: start.width * scale, height: start.height * scale });
  }

  function down(event) {
    const held = touch.current;
    event.currentTarget.setPointerCapture(event.pointerId);
    held.fingers.set(event.pointerId, [event.clientX, event.clientY]);
    if (held.fingers.size === 1) return onDraw((held.points = [placeOf(event)]), reach);
    Object.assign(held, { points: null, pinch: { from: pinchOf(), start: box, unit: squaresAPixel } });
    onDone([], reach);
  }

  function move(event) {
    const held = touch.current;
    if (!held.fingers.has(event.pointerId)) return;
    held.fingers.set(event.pointerId, [event.clientX, event.clientY]);
    if (held.fingers.size > 1) return pinch();
    const place = placeOf(event);
    if (held.points && distance(place, held.points[held.points.length - 1]) > reach / 6)
      onDraw((held.points = [...held.points, place]), reach);
  }

  function up(event) {
    const { fingers, points } = touch.current;
    fingers.delete(event.pointerId);
    touch.current.points = null;
    if (points) onDone(event.type === "pointerup" ? points : [], reach);
  }

  const [width, height] = [box.width * MARGIN, box.height * MARGIN];
  const toTable = () => setZoomed(boxOf(map.onShow.map((point) => turned(point, map.turn))));
  return div(
    { class: "map-canvas" },
    svg(
      {
        ref: outer,
        role: "img",
        "aria-label": t("map.picture"),
        viewBox: `${box.x - width / 2} ${box.y - height / 2} ${width} ${height}`,
        onPointerDown: down,
        onPointerMove: move,
        onPointerUp: up,
        onPointerCancel: up,
      },
      g(
        { ref: inner, transform: `rotate(${map.turn})` },
        map.entry &&
          image({
            href: `/page/maps/${map.entry.id}/preview.jpg`,
            width: map.squares[0],
            height: map.squares[1],
            preserveAspectRatio: "none",
          }),
        (map.grid || !map.entry) && path({ class: "map-grid", d: gridPath(map) }),
        map.squares && path({ class: "map-fog", d: fogPath(map.fog, map.squares) }),
        overlay(reach),
      ),
    ),
    div(
      { class: "map-corner" },
      zoomed
        ? IconButton("zoom-out", t("map.zoom_out"), () => setZoomed(null))
        : map.onShow && map.entry && IconButton("zoom-in", t("map.zoom_in"), toTable),
      corner,
    ),
  );
});
