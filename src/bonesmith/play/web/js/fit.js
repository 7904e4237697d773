// Framing a rig in a box on the page.
import { Rig } from "./rig.js";

/** @import { Assets } from "./load.js" */
/** @import { Box } from "./model/model.js" */

const SAMPLES_A_SECOND = 30;
const MOST_SAMPLES = 120;
// Of the longer side. It also covers what happens between two samples.
const MARGIN = 0.03;

/**
 * The box that holds a whole animation, or the setup pose, with a small margin.
 * @param {Assets} assets @param {string | null} animation @param {string | string[] | null} [skin]
 * @returns {Box}
 */
export function reachOf(assets, animation, skin) {
  const rig = new Rig(assets, { skin });
  if (animation !== null) rig.play(animation, { loop: false });
  const duration = assets.animations.find((each) => each.name === animation)?.duration ?? 0;
  const steps = Math.min(Math.ceil(duration * SAMPLES_A_SECOND), MOST_SAMPLES);
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let step = 0; step <= steps; step++) {
    if (step) rig.advance(duration / steps);
    const box = rig.bounds();
    if (!(box.width > 0)) continue;
    [left, right] = [Math.min(left, box.x), Math.max(right, box.x + box.width)];
    [bottom, top] = [Math.min(bottom, box.y), Math.max(top, box.y + box.height)];
  }
  if (!(left < right)) return assets.stage ?? { x: -50, y: -50, width: 100, height: 100 };
  const pad = MARGIN * Math.max(right - left, top - bottom);
  return { x: left - pad, y: bottom - pad, width: right - left + 2 * pad, height: top - bottom + 2 * pad };
}

/**
 * Centres `box` in a parent of `width` by `height` CSS pixels, by transforming a player's element, which
 * must be at the parent's top left. Returns where the rig's origin lands, and the pixels in a unit.
 * @param {HTMLElement} element @param {Box} box @param {number} width @param {number} height
 */
export function fit(element, box, width, height) {
  const scale = Math.min(width / box.width, height / box.height);
  // A canvas that starts between two of the screen's pixels is blurred.
  const snapped = (/** @type {number} */ at) => Math.round(at * devicePixelRatio) / devicePixelRatio;
  const x = snapped(width / 2 - (box.x + box.width / 2) * scale);
  const y = snapped(height / 2 + (box.y + box.height / 2) * scale);
  element.style.transformOrigin = "0 0";
  element.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  return { x, y, scale };
}
