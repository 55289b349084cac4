// The players' page: the track as the map shows it, and nothing to press.
import { Fragment, h, render, tags } from "./dom.js";
import { Header, Waiting } from "./parts/header.js";
import { Crib, Order, Result, Summary, Timeline } from "./parts/track.js";
import { onChange, page, store, update } from "./store.js";
import { follow } from "./stream.js";
import { t } from "./words.js";

const { div, main, p } = tags;

function Players() {
  if (!store.state) return Waiting();
  const { track } = page();
  const quiet = track.veiled ? t("veiled") : !track.entries.length && t("nobody-yet");
  return h(
    Fragment,
    null,
    Header(),
    div(
      { class: "stage" },
      track.finished
        ? main(null, Result(track) || p({ class: "empty" }, t("between-fights")))
        : main(
            null,
            Timeline({ track }),
            quiet && p({ class: "empty" }, quiet),
            Order({ track }),
            Summary({ track }),
            Crib(track),
          ),
    ),
  );
}

onChange(() => {
  render(h(Players), document.body);
});
update({ language: new URLSearchParams(location.search).get("lang") });
follow("/api/players", location.search);
