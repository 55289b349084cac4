// The page's one shared state. Changing it redraws the page.
export const store = {
  state: null,
  link: "connecting", // then online, offline or unpaired
  language: null, // null follows the kiosk
  tab: "play",
  sheet: null,
  toast: null,
  sending: false,
  slow: false, // it has been sending for long enough to say so
  firstToAct: null, // among several who share a phase
  uploads: 0, // rises when the rosters change, which the state does not tell
};

let draw = () => {};
let drawing = false;

function redraw() {
  // Preact runs overdue effects in mid-draw, and a draw inside another leaves its tree broken.
  if (drawing) return queueMicrotask(redraw);
  drawing = true;
  try {
    const root = document.documentElement;
    if (root.lang !== language()) root.lang = language(); // setting it restyles the whole page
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

// The kiosk leaves out of an entry whatever is at its default.
const ENTRY = { status: "out", counter: null, rolled: null, ac: null, player: false, effects: [], uses: [] };
let entries = new Map();

export function receive(state) {
  const { track } = state.page;
  track.entries = (track.entries ?? []).map((entry) => ({ ...ENTRY, ...entry }));
  entries = new Map(track.entries.map((entry) => [entry.id, entry]));
  update({ state, link: "online" });
}

export const page = () => store.state.page;
export const entryOf = (id) => entries.get(id);

const thisPhase = () => `${page().track.round} ${page().track.now}`;

/** The pick holds for this phase alone. Reordering a tie for good is the combatant's menu's job. */
export const takeFirst = (id) => update({ firstToAct: { id, phase: thisPhase() } });

/** The first on each counter that is up, and the one whose turn the page shows. */
export function acting() {
  const firsts = new Map();
  for (const { id, shares, status } of page().track.entries)
    if (status === "acting" && !firsts.has(shares)) firsts.set(shares, id);
  const [ids, picked] = [[...firsts.values()], store.firstToAct];
  return { ids, id: picked?.phase === thisPhase() && ids.includes(picked.id) ? picked.id : ids[0] };
}

/** What the GM is in the middle of. It outlasts a change of view, and a reload. */
export const remembered = (key, otherwise) => JSON.parse(sessionStorage.getItem(key)) ?? otherwise;

export function remember(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value));
  redraw();
}

export const language = () => store.language ?? store.state?.page.language ?? navigator.language.slice(0, 2);

let sheets = 0;

/** `sheet` is a component. It gets `props` each time that it is drawn. */
export function openSheet(sheet, props = {}) {
  const toast = store.toast?.good ? store.toast : null; // an old refusal would cover the sheet
  update({ sheet: { draw: sheet, props: { ...props, key: sheets++ } }, toast });
}

export function closeSheet() {
  if (store.sheet) update({ sheet: null });
}
