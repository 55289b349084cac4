// Sends the GM's gestures. Each has a name of its own, so that a retry is applied once.
import { timeLimit, useEffect, useState } from "./dom.js";
import { language, store, update } from "./store.js";
import { t } from "./words.js";

const ANSWER_MS = 4000;
const RETRY_MS = 700;
const GOOD_NEWS_MS = 3000;
const SLOW_MS = 600;
const UNDO_MS = 10000;
const CATCH_UP_MS = 1000;
const GIVE_UP_MS = 30000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const newName = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const inLanguage = (path) => `${path}${path.includes("?") ? "&" : "?"}lang=${language()}`;

/** A refusal stays until the GM's next gesture. */
export const tell = (text, action) => update({ toast: { text, action } });

/** Good news goes by itself: later, if it offers an action. */
export function reassure(text, action) {
  const toast = { text, action, good: true };
  update({ toast });
  setTimeout(() => store.toast === toast && update({ toast: null }), action ? UNDO_MS : GOOD_NEWS_MS);
}

async function deliver(path, body) {
  for (const end = Date.now() + GIVE_UP_MS; Date.now() < end; await pause(RETRY_MS)) {
    try {
      const signal = timeLimit(ANSWER_MS);
      const response = await fetch(inLanguage(path), { method: "POST", body: JSON.stringify(body), signal });
      if (response.status !== 429 && response.status !== 503)
        return { status: response.status, ...(await response.json()) };
    } catch {
      // The Wi-Fi dropped it, before or after the kiosk got it.
    }
  }
  return { status: 0, error: t("not-sent") };
}

/** Resolves to true once the kiosk has done it. One gesture is in flight at a time. */
export async function post(path, fields = {}) {
  if (store.sending) {
    // Queued, it would act on a screen that the GM has not seen yet.
    tell(t("still-sending"));
    return false;
  }
  // A quick answer costs one drawing of the page: that of the new state.
  store.sending = true;
  if (store.toast) update({ toast: null });
  const waiting = setTimeout(() => update({ slow: true }), SLOW_MS);
  const { revision } = store.state;
  const answer = await deliver(path, { ...fields, request: newName(), revision });
  // The answer may overtake the new state, and a tap made in between would be refused as stale.
  const behind = () => answer.revision && answer.revision !== revision && store.state?.revision === revision;
  for (const end = Date.now() + CATCH_UP_MS; behind() && Date.now() < end;) await pause(10);
  clearTimeout(waiting);
  store.sending = false;
  if (store.slow) update({ slow: false });
  if (answer.overridable && fields.commands) {
    tell(answer.error, { label: t("override"), run: () => post(path, { ...fields, override: true }) });
  } else if (answer.status !== 200) tell(answer.error);
  return answer.status === 200;
}

export const command = (...commands) => post("/page/intent/Do", { commands, closes_round: true });
export const intend = (name, fields) => post(`/page/intent/${name}`, fields);

/** Any other request. Gives its JSON, or tells the GM why not and gives null. */
export async function request(path, options) {
  if (options?.method && store.toast) update({ toast: null });
  try {
    const response = await fetch(inLanguage(path), options);
    const answer = await response.json();
    if (response.ok) return answer;
    tell(answer.error);
  } catch {
    if (store.link === "online") tell(t("not-sent"));
    else if (options?.method) tell(t("not-reached")); // what is only read comes again with the link
  }
  return null;
}

/** The JSON at `path`, fetched again when one of `changes` does. Null until it is here, and for no path. */
export function useFetched(path, ...changes) {
  const [fetched, setFetched] = useState(null);
  useEffect(() => {
    let wanted = Boolean(path);
    if (wanted) request(path).then((answer) => wanted && answer && setFetched({ path, answer }));
    return () => (wanted = false);
  }, [path, language(), store.link, ...changes]);
  return fetched?.path === path ? fetched.answer : null;
}

/** The parties, prepared and stored fights, and the rosters' titles. */
export const useLibrary = () => useFetched("/page/library", store.state.revision, store.uploads);
