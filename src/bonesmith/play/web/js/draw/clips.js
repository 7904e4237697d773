// Which clip applies to each slot of a pose, and its outline. docs/drawing.md has the rules.
import { Kind } from "../model/layout.js";

/** @import { Pose } from "../pose/pose.js" */

/**
 * Sets `clipOf[slot]` to the slot whose clip attachment applies to it, or -1. Clips do not nest: one that
 * starts inside another's range is ignored, unless it is in that one's end slot.
 * @param {Pose} pose
 * @param {Int32Array} clipOf With room for every slot.
 */
export function findClips({ model, order, attachments }, clipOf) {
  let clip = -1;
  let end = -1;
  for (let place = 0; place < order.length; place++) {
    const slot = order[place];
    clipOf[slot] = clip;
    if (slot === end) clip = -1;
    const shown = attachments[slot];
    if (clip < 0 && shown >= 0 && model.attachments[shown].kind === Kind.CLIP) {
      clip = slot;
      end = model.attachments[shown].endSlot;
    }
  }
}

/**
 * Writes the world x, y pairs of the clip that `slot` shows: its convex hull if it is `convex` or `inverse`.
 * What shows is inside it by the even-odd rule, or outside it if the attachment is `inverse`.
 * @param {Pose} pose
 * @param {number} slot
 * @param {Float32Array | Float64Array} outline With room for the attachment's vertices.
 * @returns {number} How many vertices it has: none if any is not finite.
 */
export function clipOutline({ model, attachments, vertices }, slot, outline) {
  const { vertexCount, convex, inverse } = model.attachments[attachments[slot]];
  const first = model.slots[slot].firstVertex * 2;
  const end = first + vertexCount * 2;
  for (let i = first; i < end; i++) {
    if (!Number.isFinite(vertices[i])) return 0;
    outline[i - first] = vertices[i];
  }
  return vertexCount && (convex || inverse) ? hull(vertices, first, end, outline) : vertexCount;
}

/**
 * Gift wrapping, which needs no sorted copy. Returns the number of vertices written to `out`.
 * @param {Float32Array} xy @param {number} first @param {number} end @param {Float32Array | Float64Array} out
 */
function hull(xy, first, end, out) {
  let at = first;
  for (let i = first; i < end; i += 2) {
    if (xy[i] < xy[at] || (xy[i] === xy[at] && xy[i + 1] < xy[at + 1])) at = i;
  }
  let size = 0;
  do {
    const x = xy[at];
    const y = xy[at + 1];
    out[size++] = x;
    out[size++] = y;
    for (let i = first; i < end; i += 2) {
      const ax = xy[at] - x;
      const ay = xy[at + 1] - y;
      const bx = xy[i] - x;
      const by = xy[i + 1] - y;
      const turn = ax * by - ay * bx;
      if (turn < 0 || (turn === 0 && bx * bx + by * by > ax * ax + ay * ay)) at = i;
    }
  } while (size < end - first && (xy[at] !== out[0] || xy[at + 1] !== out[1]));
  return size / 2;
}
