// The live picture. Everything drawn over it is in the camera's pixels, and placed in per cent.
import { classes, h, tags, useEffect, useRef, useState } from "../dom.js";
import { Button, Chips, Choice, Row, Stepper } from "../parts/controls.js";
import { intend, reassure } from "../send.js";
import { openSheet, page } from "../store.js";
import { t } from "../words.js";
import { DieSheet, MissedSheet } from "./dice.js";

const { b, div, img, p, polygon, span, svg } = tags;
const PICTURE_MS = 500;
const THUMB_PX = 16;
const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"];

/** Asks for the next picture only once the last has come, so that slow Wi-Fi builds no queue. */
function useLivePicture(zoomed) {
  const [picture, setPicture] = useState(null);
  useEffect(() => () => picture && URL.revokeObjectURL(picture), [picture]);
  useEffect(() => {
    let watching = true;
    const refresh = async () => {
      if (!watching) return;
      try {
        const response = !document.hidden && (await fetch(`/page/table.jpg${zoomed ? "?zoomed" : ""}`));
        if (response) setPicture(response.ok ? URL.createObjectURL(await response.blob()) : null);
      } catch {
        // Offline: the header says so, and the last picture stays.
      }
      setTimeout(refresh, PICTURE_MS);
    };
    refresh();
    return () => (watching = false);
  }, [zoomed]);
  return picture;
}

function placed([x, y, w, height]) {
  const [wide, high] = page().camera;
  const percent = (part, whole) => (part === undefined ? null : `${(100 * part) / whole}%`);
  return { left: percent(x, wide), top: percent(y, high), width: percent(w, wide), height: percent(height, high) };
}

const clamp = ([x, y]) => [x, y].map((value, axis) => Math.min(Math.max(value, 0), page().camera[axis]));

/** Where a touch is on the table, and how many camera pixels a fingertip covers. */
function locate(event) {
  const frame = event.currentTarget.closest(".picture").getBoundingClientRect();
  const scale = page().camera[0] / frame.width;
  return {
    at: clamp([(event.clientX - frame.left) * scale, (event.clientY - frame.top) * scale]),
    reach: THUMB_PX * scale,
  };
}

function tapDie(event) {
  const { at, reach } = locate(event);
  const gap = ({ box: [x, y, w, height] }) => Math.hypot(x + w / 2 - at[0], y + height / 2 - at[1]);
  const [nearest] = page()
    .dice.filter((die) => die.box)
    .sort((one, other) => gap(one) - gap(other));
  if (nearest && gap(nearest) < Math.max(reach, nearest.box[2] * 0.7)) openSheet(DieSheet, { id: nearest.id });
  else openSheet(MissedSheet, { at });
}

const Ring = (die) =>
  span(
    { class: classes("ring", die.doubt && "doubtful", die.role), style: placed(die.box), key: die.id },
    b(null, ["ignored", "other"].includes(die.role) ? "×" : `${die.value ?? ""}${die.doubt ? "?" : ""}`),
  );

const Zone = (box, place) => span({ class: "zone", style: placed(box) }, b(null, place + 1));

function ZoneDrawing() {
  const [drag, setDrag] = useState(null);
  const boxTo = (to) => [
    Math.min(drag.from[0], to[0]),
    Math.min(drag.from[1], to[1]),
    Math.abs(to[0] - drag.from[0]),
    Math.abs(to[1] - drag.from[1]),
  ];
  const finish = (event) => {
    if (!drag) return;
    const { at, reach } = locate(event);
    const box = boxTo(at);
    setDrag(null);
    if (Math.min(box[2], box[3]) > reach / 2) intend("SetZones", { zones: [...page().zones, box] });
  };
  return div(
    {
      class: "layer drawing",
      onPointerDown: (event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag({ from: locate(event).at, to: locate(event).at });
      },
      onPointerMove: (event) => drag && setDrag({ ...drag, to: locate(event).at }),
      onPointerUp: finish,
      onPointerCancel: () => setDrag(null),
    },
    drag && Zone(boxTo(drag.to), page().zones.length),
  );
}

function Corners({ corners, setCorners }) {
  const grip = useRef(null);
  const moved = (place, to) => setCorners(corners.map((corner, other) => (other === place ? clamp(to) : corner)));
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const handle = (corner, place) =>
    Button(b(null, place + 1), null, {
      class: "corner",
      style: placed(clamp(corner)),
      "aria-label": t(`corner.${CORNERS[place]}`),
      onPointerDown: (event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        // Held by its rim, the handle must not jump under the finger that hides it.
        grip.current = locate(event).at.map((value, axis) => clamp(corner)[axis] - value);
      },
      onPointerMove: (event) =>
        grip.current &&
        moved(
          place,
          locate(event).at.map((value, axis) => value + grip.current[axis]),
        ),
      onLostPointerCapture: () => (grip.current = null),
      onKeyDown: ({ key }) =>
        key in ARROWS &&
        moved(
          place,
          corner.map((value, axis) => value + ARROWS[key][axis]),
        ),
    });
  return [
    svg({ class: "layer", viewBox: `0 0 ${page().camera.join(" ")}` }, polygon({ points: corners.join(" ") })),
    corners.map(handle),
  ];
}

function usualCorners([wide, high]) {
  return [
    [0.1, 0.1],
    [0.9, 0.1],
    [0.9, 0.9],
    [0.1, 0.9],
  ].map(([x, y]) => [x * wide, y * high]);
}

export function TableView() {
  const [mode, setMode] = useState("dice");
  const [zoom, setZoom] = useState(1);
  const [dragged, setDragged] = useState(null);
  const picture = useLivePicture(zoom > 1);
  const { camera, dice, zones } = page();
  if (!camera) return p({ class: "empty" }, t("no-picture"));

  const corners = dragged ?? page().corners ?? usualCorners(camera);
  const saveCorners = async () => {
    if (!(await intend("SetCorners", { corners }))) return;
    setDragged(null);
    reassure(t("corners-saved"));
  };
  const removeZone = (place) => intend("SetZones", { zones: zones.filter((_, other) => other !== place) });
  return [
    div(
      { class: "viewport" },
      div(
        { class: "picture", style: { width: `${100 * zoom}%`, aspectRatio: camera.join("/") } },
        picture && img({ src: picture, alt: t("live-picture"), draggable: false }),
        zones.map(Zone),
        mode === "dice" && div({ class: "layer", onClick: tapDie }, dice.filter((die) => die.box).map(Ring)),
        mode === "zones" && h(ZoneDrawing),
        mode === "corners" && h(Corners, { corners, setCorners: setDragged }),
      ),
    ),
    Row(t("zoom"), Stepper(t("zoom"), zoom, setZoom, { min: 1, max: 5 })),
    Choice(
      t("tab.table"),
      ["dice", "zones", "corners"].map((one) => [one, t(`mode.${one}`)]),
      mode,
      setMode,
      "segments",
    ),
    p({ class: "muted" }, t(`mode.${mode}.how`)),
    mode === "zones" && Chips(zones.map((_, place) => Button(t("remove-zone", place + 1), () => removeZone(place)))),
    mode === "corners" &&
      Chips(
        Button(t("save-corners"), saveCorners, { class: "primary", disabled: !dragged }),
        Button(t("reset"), () => setDragged(null), { disabled: !dragged }),
      ),
  ];
}
