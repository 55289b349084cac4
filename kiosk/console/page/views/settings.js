// The kiosk's settings. Each applies as it is changed, and is saved in `settings.toml`.
import { tags } from "../dom.js";
import { LANGUAGES, speak } from "../language.js";
import { Button, Chips, Choice, Section, Select, TextSheet, Toggle } from "../parts/controls.js";
import { intend, useFetched } from "../send.js";
import { language, openSheet, page, store, update } from "../store.js";
import { t } from "../words.js";

const { div, p, small } = tags;
const TIMERS = [0, 15, 30, 45, 60, 90, 120];
const COLOUR_ORDERS = ["rgb", "rbg", "grb", "gbr", "brg", "bgr"];
const NAMED_CAMERAS = ["auto", "picamera", "none"];

const worded = (keyOf, values) => values.map((value) => [value, t(keyOf(value))]);

/** How a device is doing, by its name. */
function Status(device) {
  const { state, detail } = page().health.find((one) => one.device === device) ?? {};
  return state && p({ class: `health ${state}`, role: "status" }, t(`health.${state}`), detail && `: ${detail}`);
}

export function Settings() {
  const found = useFetched("/page/settings", store.state.revision);
  if (!found) return null;
  const valueOf = (path) => path.split(".").reduce((table, key) => table[key], found.settings);
  const setter = (path) => async (value) => {
    const [section, key] = path.split(".");
    const taken = await intend("SetSetting", { section, key, value });
    update({}); // a refused choice goes back to what it was
    return taken;
  };
  const select = (path, options) => {
    const all = options.some(([value]) => value === valueOf(path))
      ? options
      : [...options, [valueOf(path), valueOf(path)]];
    return Select(t(`setting.${path}`), all, valueOf(path), setter(path));
  };
  const toggle = (path) => Toggle(t(`setting.${path}`), valueOf(path), setter(path));
  const typing = (path, props) => () =>
    openSheet(TextSheet, { title: t(`setting.${path}`), onDone: setter(path), ...props });
  const number = (path, min, max) =>
    Button(
      [small(null, t(`setting.${path}`)), valueOf(path)],
      typing(path, { text: `${valueOf(path)}`, type: "number", inputMode: "numeric", min, max }),
      { class: "number" },
    );
  const address = { maxLength: 400, autocapitalize: "none", spellcheck: false };
  const cameras = found.cameras.map((name) => [name, NAMED_CAMERAS.includes(name) ? t(`camera.${name}`) : name]);
  const timers = TIMERS.map((seconds) => [seconds, seconds ? t("n-seconds", seconds) : t("no-timer")]);
  const lifts = worded((each) => `lift.${each}`, ["ends-turn", "starts-turn", "off"]);
  return [
    Section(
      t("lift"),
      Choice(t("lift"), lifts, valueOf("play.lift"), setter("play.lift"), "list"),
      p({ class: "muted" }, t("lift-advice")),
    ),
    Section(
      t("projection"),
      div(
        { class: "pair" },
        select("display.lane", worded((each) => `lane.${each}`, ["bottom", "top", "left", "right"])),
        select("display.turn_timer", timers),
        select("display.between_fights", worded((each) => `calm.${each}`, ["map", "light", "black"])),
        select("display.language", LANGUAGES),
      ),
      toggle("display.mirror"),
    ),
    Section(t("page-language"), Choice(t("page-language"), LANGUAGES, language(), speak)),
    Section(
      t("device.camera"),
      div(
        { class: "row fields" },
        select("camera.source", cameras),
        Button(t("other-address"), typing("camera.source", { ...address, placeholder: t("camera-example") })),
      ),
      Status("camera"),
    ),
    Section(
      t("device.strip"),
      div(
        { class: "row fields" },
        select("strip.port", [["", t("no-strip")], ...found.ports.map((port) => [port, port])]),
        Button(t("other-address"), typing("strip.port", { ...address, placeholder: "/dev/ttyUSB0" })),
      ),
      Status("strip"),
      valueOf("strip.port") &&
        div(
          { class: "pair" },
          number("strip.count", 10, 1000),
          number("strip.max_milliamps", 50, 60000),
          select(
            "strip.colour_order",
            COLOUR_ORDERS.map((order) => [order, order.toUpperCase()]),
          ),
          toggle("strip.reverse"),
        ),
      Chips(Button(t("menu.test_strip"), () => intend("TestStrip"), { class: "spread" })),
    ),
  ];
}
