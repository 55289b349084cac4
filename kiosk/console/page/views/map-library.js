// The library of maps: choosing one, sending a new one from the phone, and deleting one.
import { component, tags, useState } from "../dom.js";
import { Button, Chips, Sheet, Toggle, thenClose } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { intend, request, tell, useFetched } from "../send.js";
import { openSheet, page, store, update } from "../store.js";
import { t } from "../words.js";

const { div, img, input, label, p, small, span } = tags;

const pathOf = (name) => `/page/maps/${encodeURIComponent(name)}`;
const useMaps = () => useFetched("/page/maps", store.uploads, page().map.entry?.squares[0]);
const changed = () => update({ uploads: store.uploads + 1 });

export const sizeOf = ({ squares, scale }) =>
  scale === "guess" ? t("map.size_unknown") : t("map.size", ...squares.map((side) => Math.round(side * 10) / 10));

const Upload = component(({ megabytes, onAdded }) => {
  const [sending, setSending] = useState(false);
  async function send({ target }) {
    const [file] = target.files;
    if (!file) return;
    if (file.size > megabytes * 2 ** 20) tell(t("map.large", megabytes));
    else {
      setSending(true);
      const entry = await request(pathOf(file.name), { method: "PUT", body: file });
      setSending(false);
      changed();
      if (entry) onAdded(entry);
    }
    target.value = "";
  }
  return label(
    { class: "button", "aria-busy": sending },
    sending ? t("map.sending") : [Icon("plus"), t("map.add")],
    input({ type: "file", class: "unseen", disabled: sending, onChange: send }),
  );
});

function DeleteSheet({ entry }) {
  async function remove() {
    await thenClose(request(pathOf(entry.title), { method: "DELETE" }));
    changed();
  }
  return Sheet(
    { title: entry.title },
    p(null, t("map.delete_sure")),
    Button(t("map.delete"), remove, { class: "danger" }),
  );
}

function EntrySheet({ entry }) {
  const { map, fog } = page().map;
  const putUp = (covered) => () => thenClose(intend("PutUpMap", { title: entry.title, covered }));
  return Sheet(
    { title: entry.title },
    img({ class: "map-preview", src: `/page/maps/${entry.id}/preview.jpg`, alt: "" }),
    p({ class: "muted" }, `${sizeOf(entry)}. ${t(`map.scale.${entry.scale}`)}`, map && fog.length > 0 && ` ${t("map.replaces")}`),
    div(
      { class: "grid" },
      Button(t("map.show_covered"), putUp(true), { class: "primary" }),
      Button(t("map.show"), putUp(false)),
    ),
    entry.title !== map && Button(t("map.delete"), () => openSheet(DeleteSheet, { entry }), { class: "danger" }),
  );
}

export const MapLibrary = component(() => {
  const library = useMaps();
  const open = (entry) => openSheet(EntrySheet, { entry });
  const tile = (entry) =>
    Button(
      [
        img({ src: `/page/maps/${entry.id}/thumbnail.jpg`, alt: "", loading: "lazy" }),
        span(null, entry.title),
        small(null, sizeOf(entry)),
      ],
      () => open(entry),
      { key: entry.id },
    );
  return (
    library && [
      Upload({ megabytes: library.megabytes, onAdded: open }),
      library.maps.length
        ? div({ class: "map-list" }, library.maps.map(tile))
        : p({ class: "empty" }, t("map.none", library.megabytes)),
    ]
  );
});

/** For a form. `onChange` gets a title, or "" for none. */
export const MapChoice = component(({ chosen, onChange }) => {
  const library = useMaps();
  return (
    library &&
    Chips(
      library.maps.map(({ title }) => Toggle(title, title === chosen, (on) => onChange(on ? title : ""))),
      Upload({ megabytes: library.megabytes, onAdded: ({ title }) => onChange(title) }),
    )
  );
});
