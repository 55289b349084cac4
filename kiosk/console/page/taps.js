// The kiosk answers faster than a thumb bounces, so the second half of a double tap would land on the next turn.
const BOUNCE_MS = 400;
const BOUNCE_PX = 32;

export function ignoreDoubleTaps() {
  let last = { timeStamp: -Infinity };
  document.addEventListener(
    "click",
    (tap) => {
      const byKeyboard = tap.detail === 0;
      if (byKeyboard || tap.target.closest("input, label, [data-repeats]")) return;
      const near = Math.hypot(tap.clientX - last.clientX, tap.clientY - last.clientY) < BOUNCE_PX;
      if (near && tap.timeStamp - last.timeStamp < BOUNCE_MS) {
        tap.stopPropagation();
        tap.preventDefault();
      } else last = tap;
    },
    { capture: true },
  );
}
