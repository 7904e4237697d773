// Clicks, drags, pinches and the wheel on an element, in CSS pixels from its top left corner.

/**
 * @typedef {object} Gestures
 * @property {(x: number, y: number) => void} click
 * @property {(dx: number, dy: number, shift: boolean) => void} drag
 * @property {(factor: number, x: number, y: number, shift: boolean) => void} zoom
 */

/** A press that moves no further than this is a click. */
const STILL = 4;
const ZOOM_A_PIXEL = 0.0015;
const PIXELS_A_LINE = 30;

/** @param {HTMLElement} element @param {Gestures} gestures */
export function listen(element, { click, drag, zoom }) {
  /** @type {Map<number, [number, number]>} */
  const pointers = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event @returns {[number, number]} */
  const place = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  element.onpointerdown = (event) => {
    if (event.button > 1) return;
    travelled = pointers.size || event.button ? Infinity : 0;
    pointers.set(event.pointerId, place(event));
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    const [before, [x, y]] = [pointers.get(event.pointerId), place(event)];
    if (!before) return;
    pointers.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - before[0], y - before[1]);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const factor =
        Math.hypot(x - other[0], y - other[1]) / Math.hypot(before[0] - other[0], before[1] - other[1]);
      if (factor > 0 && factor < Infinity) zoom(factor, ...other, false);
    } else if (travelled > STILL) drag(x - before[0], y - before[1], event.shiftKey);
  };
  element.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travelled <= STILL) click(...place(event));
  };
  element.onpointercancel = (event) => pointers.delete(event.pointerId);
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // With Shift held, browsers turn the wheel sideways.
      const pixels = (event.deltaY || event.deltaX) * (event.deltaMode ? PIXELS_A_LINE : 1);
      zoom(Math.exp(-pixels * ZOOM_A_PIXEL), ...place(event), event.shiftKey);
    },
    { passive: false },
  );
}
