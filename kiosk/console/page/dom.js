// `div({ class: "card" }, ...children)` builds an element. Strings always become text, never markup.
import { h } from "./vendor/preact.js";

export { Fragment, h, render } from "./vendor/preact.js";
export { useEffect, useRef, useState } from "./vendor/hooks.js";

export const tags = new Proxy(
  {},
  {
    get:
      (_, tag) =>
      (props, ...children) =>
        h(tag, props, ...children),
  },
);

/** Makes a component callable like a tag. */
export const component =
  (draw) =>
  (props, ...children) =>
    h(draw, props, ...children);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const range = (first, last, step = 1) =>
  Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, place) => first + place * step);

/** As `AbortSignal.timeout`, which iPhones lack before iOS 16. */
export function timeLimit(ms) {
  const control = new AbortController();
  setTimeout(() => control.abort(), ms);
  return control.signal;
}
