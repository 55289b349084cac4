import { Fragment, h, tags } from "../dom.js";
import { page, store } from "../store.js";
import { t } from "../words.js";

const { div, h1, header, p, span } = tags;

function where(track) {
  if (track.finished) return t("between-fights");
  if (track.stage === "rolling") return t("round", track.round + 1);
  const now = track.now ? t(`now.${track.unit}`, track.now) : track.stage === "over" && t("over");
  return [t("round", track.round), now].filter(Boolean).join(" · ");
}

export function Header(control) {
  const { track, simulated, blackout, health = [] } = page();
  const failing = health.filter((device) => device.state === "failing");
  return h(
    Fragment,
    null,
    header(
      null,
      h1(null, where(track)),
      span(
        null,
        simulated ? t("simulated") : track.stage === "rolling" && !track.finished && t(`rules.${track.rules}`),
      ),
      control,
    ),
    store.link === "offline" && p({ class: "banner bad", role: "alert" }, "⚠ ", t("offline")),
    blackout && p({ class: "banner", role: "status" }, t("blacked-out")),
    failing.map(({ device }) => p({ class: "banner", role: "alert" }, "⚠ ", t(`failing.${device}`))),
  );
}

export const Waiting = () =>
  div({ class: "unconnected", role: "status" }, h1(null, "phasetrack"), p(null, t(store.link)));
