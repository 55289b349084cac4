// The Map tab: the map as the GM sees it, through the fog, and the tools that change it.
import { component, tags, useState } from "../dom.js";
import { Button, Choice, IconButton, Sheet, Toggle, thenClose } from "../parts/controls.js";
import { MapCanvas } from "../parts/map-canvas.js";
import { intend } from "../send.js";
import { openSheet, page } from "../store.js";
import { t } from "../words.js";
import { MapLibrary, sizeOf } from "./map-library.js";
import { Frame, Template, change, moveTool, useFogTool, useSpellTool } from "./map-tools.js";

const { circle, div, g, p, small, span, text } = tags;

/** Where the camera sees a counter's mini, to aim a spell by. */
const Piece = ({ at, name }, turn) =>
  g(
    { class: "map-piece", transform: `translate(${at}) rotate(${-turn})` },
    circle({ r: 0.48 }),
    text(null, [...name].slice(0, 2).join("")),
  );

const LibrarySheet = () => Sheet({ title: t("map.library"), tall: true }, MapLibrary());

function OptionsSheet() {
  const { map, entry, grid, templates, byRuler } = page().map;
  const command = (name, fields) => Button(t(name), () => thenClose(change(fields)));
  const ask = (what) => Button(t(`map.give.${what}`), () => thenClose(intend("AskFor", { what })));
  return Sheet(
    { title: map || t("map.bare") },
    entry && p({ class: "muted" }, `${sizeOf(entry)}. ${t(`map.scale.${entry.scale}`)}`),
    div(
      { class: "grid" },
      map && [command("map.cover_all", { do: "cover" }), command("map.reveal_all", { do: "uncover" })],
      Toggle(t("map.grid"), grid, (on) => change({ do: "grid", on })),
      templates.length > 0 && command("map.clear_spells", { do: "template_off" }),
      entry && ask("width"),
      byRuler && ask("ruler"),
      map && command("map.take_down", { do: "map_off" }),
    ),
  );
}

const Board = component(({ map }) => {
  const [chosen, choose] = useState("move");
  const [stroke, setStroke] = useState(null);
  const fogTool = useFogTool(map, chosen === "cover");
  const tools = { move: moveTool(map), reveal: fogTool, cover: fogTool, spell: useSpellTool(map) };
  const name = map.entry ? chosen : "spell";
  const tool = tools[name];

  async function done(points, reach) {
    if (points.length) await tool.done(points, reach);
    setStroke((now) => (!points.length || now?.[0] === points ? null : now)); // the next one may have begun
  }
  const overlay = (reach) => [
    map.templates.map((each) => Template(each, name === "spell" && reach, each.number === tool.number)),
    map.pieces.map((each) => Piece(each, map.turn)),
    Frame(map, stroke ? tool.frameBy?.(...stroke) : undefined),
    stroke && tool.draft?.(...stroke),
  ];
  const onDraw = (...drawn) => setStroke(drawn);
  return [
    MapCanvas({ key: `${map.turn} ${map.squares}`, map, onDraw, onDone: done, corner: tool.corner }, overlay),
    map.entry &&
      Choice(
        t("map.tools"),
        Object.keys(tools).map((each) => [each, t(`map.tool.${each}`)]),
        name,
        choose,
        "segments",
      ),
    tool.controls,
  ];
});

function noteOn({ map, entry, onShow, trueToScale }) {
  if (map && !entry) return t("map.gone");
  if (onShow && !trueToScale) return t("map.not_measured");
  return entry && sizeOf(entry);
}

export function MapView() {
  const { map } = page();
  const [bare, setBare] = useState(false);
  if (!(map.map || map.grid || map.templates.length || bare))
    return [MapLibrary(), Button(t("map.use_bare"), () => setBare(true))];
  return div(
    { class: "map-view" },
    div(
      { class: "row" },
      span({ class: "grow map-title" }, map.map || t("map.bare"), small(null, noteOn(map))),
      Button(t("map.maps"), () => openSheet(LibrarySheet)),
      IconButton("options", t("map.options"), () => openSheet(OptionsSheet)),
    ),
    Board({ key: map.map, map }),
  );
}
