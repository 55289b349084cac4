// The devices, the dice that were taught, and who may connect.
import { tags, useState } from "../dom.js";
import { Actions } from "../parts/actions.js";
import { isSeen } from "../parts/close-up.js";
import { Button, IconButton, Parts, Section, Sheet } from "../parts/controls.js";
import { intend, request, useFetched } from "../send.js";
import { openSheet, page, store } from "../store.js";
import { t } from "../words.js";
import { Appliance } from "./appliance.js";
import { DieCard, TeachSheet } from "./dice.js";
import { Settings } from "./settings.js";

const { a, b, div, img, p, small, span } = tags;
const SIGNS = { ok: "✓", off: "–", starting: "…", failing: "⚠" };

const Device = ({ device, state, detail }) =>
  div(
    { class: "row" },
    span({ class: "grow" }, t(`device.${device}`), detail && small(null, detail)),
    b(
      { class: `health ${state}` },
      `${SIGNS[state]} ${t(device === "projector" && state === "off" ? "not-aligned" : `health.${state}`)}`,
    ),
  );

function Teaching() {
  const [forgotten, setForgotten] = useState(0);
  const lessons = useFetched("/page/lessons", forgotten, store.sheet) ?? [];
  const dice = page().dice.filter(isSeen);
  const forget = async (lesson) => (await intend("Forget", { lesson })) && setForgotten(forgotten + 1);
  const lesson = ({ id, kind, value, source }) =>
    div(
      { class: "row", key: id },
      span(
        { class: "close-up small" },
        img({ src: `/page/lessons/${encodeURIComponent(id)}.jpg`, alt: "", loading: "lazy" }),
      ),
      span({ class: "grow" }, kind ? `${kind}: ${value}` : t("not-a-die"), kind && small(null, t(`source.${source}`))),
      IconButton("close", kind ? t("forget", kind, value) : t("forget-this"), () => forget(id)),
    );
  return [
    p({ class: "muted" }, t(dice.length ? "teach-pick" : "teach-none")),
    div(
      { class: "dice" },
      dice.map((die) => DieCard(die, TeachSheet)),
    ),
    lessons.length > 0 && Section(t("lessons"), lessons.map(lesson)),
  ];
}

function PlayersSheet() {
  const link = useFetched("/page/library")?.playersLink;
  return Sheet(
    { title: t("players-link") },
    p({ class: "muted" }, t(page().phoneAccess ? "players-link-how" : "players-link-local")),
    img({ class: "qr", src: "/page/players.svg", alt: t("players-link") }),
    a({ class: "address", href: link, target: "_blank", rel: "noreferrer" }, link),
  );
}

function Devices() {
  const revoke = () => confirm(t("sure-unpair")) && request("/page/revoke", { method: "POST" });
  return [
    Section(t("health"), page().health.map(Device), Actions({ menu: "table" })),
    Section(
      t("access"),
      Button(t("players-link"), () => openSheet(PlayersSheet)),
      Button(t("unpair"), revoke, { class: "danger" }),
    ),
  ];
}

const PARTS = { devices: Devices, settings: Settings, teach: Teaching, kiosk: Appliance };

export const RigView = () => Parts({ name: t("tab.rig"), parts: PARTS });
