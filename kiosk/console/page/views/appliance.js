// The kiosk's computer: its Wi-Fi, the backup, and shutting down. A laptop has only the backup.
import { h, tags, useEffect, useState } from "../dom.js";
import { Actions } from "../parts/actions.js";
import { Button, Chips, Field, Section, Sheet, Toggle, thenClose } from "../parts/controls.js";
import { intend, reassure, request, useFetched } from "../send.js";
import { closeSheet, openSheet, page, store } from "../store.js";
import { t } from "../words.js";

const { b, button, form, input, label, p, section, small } = tags;
const LOOK_MS = 2000;
const AS_TYPED = { autocapitalize: "none", autocorrect: "off", spellcheck: false };

function useStatus() {
  const [looks, setLooks] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setLooks(looks + 1), LOOK_MS);
    return () => clearTimeout(timer);
  }, [looks]);
  return useFetched("/page/appliance", store.link === "online" && looks, store.state.revision);
}

function JoinSheet({ nearby, forLater }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const submit = (event) => {
    event.preventDefault();
    thenClose(intend("JoinWifi", { name, password }));
  };
  return Sheet(
    { title: t("wifi.add") },
    nearby.length > 0 && Chips(nearby.map((one) => Toggle(one, one === name, () => setName(one)))),
    form(
      { onSubmit: submit },
      section(
        null,
        Field(t("wifi.name"), name, setName, { ...AS_TYPED, required: true, maxLength: 32 }),
        Field(t("wifi.password"), password, setPassword, { ...AS_TYPED, maxLength: 64 }),
        p({ class: "muted" }, t(forLater ? "wifi.save_help" : "wifi.join_help")),
        button({ type: "submit", class: "primary" }, t(forLater ? "wifi.save" : "wifi.join")),
      ),
    ),
  );
}

function Wifi({ state, name, nearby, news, hotspot }) {
  const usable = state !== "absent" && state !== "off";
  const add = () => openSheet(JoinSheet, { nearby, forLater: state === "joined" });
  return Section(
    t("menu.wifi"),
    p({ role: "status" }, b(null, t(`wifi.state.${state}`, name))),
    news && p({ role: "alert" }, news),
    usable && [
      Actions({ menu: "wifi", key: state }, Button(t("wifi.add"), add)),
      p({ class: "muted" }, t("wifi.hotspot_help")),
      small(null, t("wifi.hotspot_details", hotspot.name, hotspot.password)),
    ],
  );
}

function RestoreSheet({ file }) {
  const [sending, setSending] = useState(false);
  const restore = async () => {
    setSending(true);
    const accepted = await request("/page/backup", { method: "PUT", body: file });
    closeSheet();
    if (accepted) reassure(t("backup.accepted"));
  };
  return Sheet(
    { title: t("backup.restore") },
    p(null, t("backup.ask", file.name)),
    Button(t(sending ? "backup.sending" : "backup.replace"), restore, { class: "danger", disabled: sending }),
  );
}

function Backup() {
  if (page().simulated) return Section(t("backup"), p({ class: "muted" }, t("backup.demo")));
  const picker = {
    type: "file",
    class: "unseen",
    onClick: ({ target }) => (target.value = ""), // not after the choice: a phone may then take the file away
    onChange: ({ target }) => target.files[0] && openSheet(RestoreSheet, { file: target.files[0] }),
  };
  // A refusal must not be saved as if it were the backup, so the kiosk is asked first.
  const download = async () => {
    if (!(await request("/page/backup/check"))) return;
    Object.assign(document.createElement("a"), { href: "/page/backup", download: "" }).click();
  };
  return Section(
    t("backup"),
    p({ class: "muted" }, t("backup.help")),
    Button(t("backup.download"), download),
    label({ class: "button" }, t("backup.restore"), input(picker)),
  );
}

const Stopping = (how) =>
  Section(t(`power.${how}.now`), p({ role: "alert" }, b(null, t(`power.${how}.wait`)), " ", t(`power.${how}.until`)));

export function Appliance() {
  const status = useStatus();
  if (status?.stopping) return Stopping(status.stopping);
  return [
    status?.managed && [Section(t("menu.power"), Actions({ menu: "power" })), Wifi(status)],
    status && h(Backup),
  ];
}
