// Follows the kiosk's state, notices when it falls silent, and catches up by itself.
import { timeLimit } from "./dom.js";
import { receive, store, update } from "./store.js";

const SILENCE_MS = 6000;
const RETRY_MS = 1000;

let source = null;
let timer = null;

/** `base` is /api or /api/players, and `query` goes after each address. */
export function follow(base, query = "") {
  const shutOut = base === "/api" ? "unpaired" : "revoked";
  const again = (delay) => {
    clearTimeout(timer);
    timer = setTimeout(lost, delay);
  };
  const lost = async () => {
    source.close();
    clearTimeout(timer);
    const mine = source;
    if (store.link !== shutOut) update({ link: "offline" });
    const status = await fetch(`${base}/state${query}`, {
      method: "HEAD",
      signal: timeLimit(SILENCE_MS),
    }).then(
      (response) => response.status,
      () => 0,
    );
    if (mine !== source) return;
    if (status === 401 || status === 403) update({ link: shutOut, state: null, sheet: null });
    timer = setTimeout(() => follow(base, query), RETRY_MS * (store.link === shutOut ? 5 : 1));
  };

  source?.close();
  source = new EventSource(`${base}/events${query}`);
  source.onmessage = (event) => {
    again(SILENCE_MS);
    receive(JSON.parse(event.data));
  };
  source.addEventListener("alive", () => again(SILENCE_MS));
  source.onerror = lost;
  again(SILENCE_MS);
  window.onoffline = lost;
  window.ononline = () => follow(base, query);
  document.onvisibilitychange = () => document.hidden || follow(base, query);
}
