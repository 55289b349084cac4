// Opening a roster file: what was understood, skipped and would be replaced, before anything is kept.
import { tags, useEffect, useState } from "../dom.js";
import { Button, Chips, Choice, Section, Select, Sheet, Toggle } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { reassure, request } from "../send.js";
import { closeSheet, openSheet, store, update } from "../store.js";
import { t } from "../words.js";

const { details, div, input, label, li, ol, p, summary } = tags;
const PROBLEMS_UNFOLDED = 5;

export const rosterPath = (title) => (title ? `/page/rosters/${encodeURIComponent(title)}` : null);

function send(method, file, options) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
  return request(`${rosterPath(file.name)}?${query}`, { method, body: file });
}

function ImportSheet({ file, party, onKept }) {
  const [reading, setReading] = useState({ party, encoding: null });
  const [answers, setAnswers] = useState({});
  const [preview, setPreview] = useState(null);
  const [busy, setBusy] = useState(true);
  useEffect(() => {
    let wanted = true;
    setBusy(true);
    send("POST", file, reading).then((read) => {
      if (!wanted) return;
      if (!read) return closeSheet();
      setPreview(read);
      setBusy(false);
    });
    return () => (wanted = false);
  }, [reading]);
  if (!preview) return Sheet({ title: file.name }, p({ class: "empty", role: "status" }, t("reading")));

  const keep = async () => {
    setBusy(true);
    const kept = await send("PUT", file, { ...reading, ...answers });
    setBusy(false);
    if (!kept) return;
    update({ sheet: null, uploads: store.uploads + 1 });
    reassure(kept.party.length ? t("joined-party", kept.party.join(", ")) : t("roster-kept", kept.title));
    onKept?.(kept.title);
  };
  const { title, names, more, problems, replacesRoster, replacesHeroes } = preview;
  const questions = [
    replacesRoster && ["replace_roster", t("roster.replaces_roster", title), t("keep-both")],
    replacesHeroes.length && [
      "replace_heroes",
      t("roster.replaces_heroes", replacesHeroes.join(", ")),
      t("keep-saved"),
    ],
  ].filter(Boolean);
  const question = ([key, text, otherwise]) => {
    const options = [
      [true, t("replace")],
      [false, otherwise],
    ];
    const answer = (replacing) => setAnswers({ ...answers, [key]: replacing });
    return div({ class: "card question" }, p(null, text), Choice(text, options, answers[key], answer, "grid"));
  };
  const encodings = [null, "cp1251", "cp1252"].map((encoding) => [encoding, t(`encoding.${encoding ?? "guess"}`)]);
  const lines = (texts) =>
    ol(
      { class: "log" },
      texts.map((text) => li(null, text)),
    );
  return Sheet(
    { title: file.name, tall: true },
    questions.map(question),
    Section(t("understood"), p(null, names.join(", "), more > 0 && ` ${t("and-more", more)}`), lines(preview.summary)),
    (preview.assumed || reading.encoding) &&
      Select(t("encoding"), encodings, reading.encoding, (encoding) => setReading({ ...reading, encoding })),
    problems.length > 0 &&
      details(
        { open: problems.length <= PROBLEMS_UNFOLDED },
        summary(null, t("skipped", problems.length)),
        lines(problems),
      ),
    Chips(Toggle(t("all-players"), reading.party, (on) => setReading({ ...reading, party: on }))),
    div(
      { class: "sticky" },
      Button(t("keep-roster"), keep, {
        class: "primary wide",
        disabled: busy || questions.some(([key]) => !(key in answers)),
      }),
    ),
  );
}

/** With `party`, everybody in the file is a hero. `onKept` gets the roster's title. */
export function OpenFile({ party = false, onKept } = {}) {
  const chosen = async ({ target }) => {
    const [picked] = target.files;
    // A copy, since a phone may take the file away again once the box is cleared.
    const file = picked && new File([await picked.arrayBuffer()], picked.name);
    target.value = "";
    if (file) openSheet(ImportSheet, { file, party, onKept });
  };
  return label(
    { class: "button" },
    Icon("plus"),
    t("upload"),
    input({ type: "file", class: "unseen", onChange: chosen }),
  );
}
