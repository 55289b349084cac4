// The page's one shared state. Changing it redraws the page.
export const store = {
  state: null,
  link: "connecting", // then online, offline or unpaired
  language: null, // null follows the kiosk
  tab: "play",
  sheet: null,
  toast: null,
  sending: false,
  lastAttack: null,
  firstToAct: null, // among several who share a phase
};

let draw = () => {};
let drawing = false;

function redraw() {
  // Preact runs overdue effects in mid-draw, and a draw inside another leaves its tree broken.
  if (drawing) return queueMicrotask(redraw);
  drawing = true;
  try {
    draw();
  } finally {
    drawing = false;
  }
}

export function onChange(drawPage) {
  draw = drawPage;
  redraw();
}

export function update(changes) {
  Object.assign(store, changes);
  redraw();
}

export const page = () => store.state.page;
export const entryOf = (id) => page().track.entries.find((entry) => entry.id === id);
export function acting() {
  const { track, turns } = page();
  const ids = track.entries.filter((entry) => entry.id in turns && entry.status === "acting").map((entry) => entry.id);
  return { ids, id: ids.includes(store.firstToAct) ? store.firstToAct : ids[0] };
}
export const language = () => store.language ?? store.state?.page.language ?? navigator.language.slice(0, 2);

/** `sheet` is a component. It gets `props` each time that it is drawn. */
export const openSheet = (sheet, props = {}) => update({ sheet: { draw: sheet, props } });
export const closeSheet = () => update({ sheet: null });
