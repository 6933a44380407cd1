import type { MouseEvent } from "react";

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 32;

/** Shared by all cases, since the second tap may land on the next one. */
let last = { at: -Infinity, x: 0, y: 0 };

/** Swallows the second half of a double tap on an answer, which would answer the next question unseen. */
export function swallowDoubleTap(event: MouseEvent) {
  const { timeStamp: at, clientX: x, clientY: y, detail, target } = event;
  const byKeyboard = detail === 0;
  if (byKeyboard) return;
  if (at - last.at < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < FINGER_PX) {
    event.preventDefault();
    event.stopPropagation();
  } else if ((target as Element).closest("[aria-pressed]")) last = { at, x, y };
}
