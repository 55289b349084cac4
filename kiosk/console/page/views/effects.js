// Starting and ending conditions and other effects: a name, then how long it lasts.
import { component, tags, useState } from "../dom.js";
import { Button, Chips, Choice, Field, Section, Select, thenClose } from "../parts/controls.js";
import { Icon } from "../parts/icons.js";
import { effectTag } from "../parts/track.js";
import { command } from "../send.js";
import { acting, entryOf, language, page } from "../store.js";
import { t } from "../words.js";

const { div } = tags;
const COMMONEST = ["prone", "poisoned", "frightened", "concentrating", "bless", "haste"];

/** A button that ends each. With no `id`, they are on nobody in particular. */
export const Endings = (effects, id) =>
  Chips(
    effects.map((effect) =>
      Button([Icon("close"), effectTag(effect)], () => command({ do: "dispel", id, label: effect.label }), {
        "aria-label": t("end-effect", effect.label),
      }),
    ),
  );

export const Effects = component(({ entry }) => {
  const [label, setLabel] = useState("");
  const [all, setAll] = useState(false);
  const [caster, setCaster] = useState(null);
  const { effects, track } = page();
  const { id } = entry;
  const presets = effects.presets.map((preset) => ({ ...preset, name: t(`effect.${preset.key}`) }));
  const preset = presets.find(({ name }) => name.toLowerCase() === label.trim().toLowerCase());
  const shown = all
    ? [...presets].sort((one, other) => one.name.localeCompare(other.name, language()))
    : presets.filter(({ key }) => COMMONEST.includes(key));

  const start = (lasting) => {
    const concentration = preset?.concentration ? id : caster;
    thenClose(
      command({ do: "effect", id, label: preset?.name ?? label, steps: preset?.steps, concentration, ...lasting }),
    );
  };
  const actor = entryOf(acting().id);
  const casters = [[null, t("nobody-concentrates")], ...track.entries.map((one) => [one.id, one.name])];
  const names = shown.map(({ name }) => [name, name]);
  return Section(
    t("start-effect"),
    Endings(entry.effects, id),
    Choice(t("effects"), names, preset?.name, setLabel, "chips small"),
    div(
      { class: "row fields" },
      Field(t("effect-typed"), label, setLabel),
      !all && Button(t("all-effects"), () => setAll(true)),
    ),
    label.trim() && [
      div(
        { class: "tiles", role: "group", "aria-label": t("how-long"), ref: showing },
        Button(t("until-ended"), () => start({}), { class: !preset?.duration && "quiet" }),
        effects.durations.map((duration) =>
          Button(t(`for.${duration}`), () => start({ duration }), { class: duration === preset?.duration && "quiet" }),
        ),
        id && Button(t("until-next-turn"), () => start({ until: id })),
        id && Button(t("through-next-turn"), () => start({ until: id, edge: "end" })),
        actor && actor.id !== id && Button(t("until-turn-of", actor.name), () => start({ until: actor.id })),
      ),
      !preset?.concentration && Select(t("who-concentrates"), casters, caster, setCaster),
    ],
  );
});

const showing = (element) => element && requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
