// Weighted meshes, coloured by the bones that pull them.
import { cornersOf, vertexOf } from "./picking.js";

/** @import { Pose } from "../../web/js/pose/pose.js" */
/** @import { Target } from "./api.js" */
/** @import { View } from "./figure.js" */

/** A triangle is shaded as smaller flat ones, about this many CSS pixels across, and at most this many a side. */
const [FACET, MOST_FACETS] = [9, 6];
const [COLD, HOT] = [
  [30, 50, 150],
  [255, 70, 40],
];
const PALETTE = [
  [255, 107, 107],
  [77, 208, 225],
  [255, 202, 58],
  [149, 134, 255],
  [105, 219, 124],
  [247, 131, 215],
  [77, 150, 255],
  [255, 151, 66],
];

/** Bones that follow one another differ. @param {number} index */
export const colourOf = (index) => PALETTE[index % PALETTE.length];

/** The bones that pull what a slot shows, or else its own. @param {Pose} pose @param {number} slot */
export function bonesOf(pose, slot) {
  return [...(pose.tables.weights[pose.attachments[slot]]?.bones ?? [pose.model.slots[slot].bone])];
}

/**
 * For a bone, its weight from blue to red. Otherwise each bone's colour, on the chosen slot or on all.
 * @param {CanvasRenderingContext2D} pen @param {Pose} pose @param {View} view @param {Target} target
 * @returns {boolean} Whether there was anything to draw.
 */
export function drawWeights(pen, pose, view, { kind, name }) {
  const { bones, slots } = pose.model;
  const chosen = kind === "bone" ? bones.findIndex((bone) => bone.name === name) : -1;
  const paint = chosen < 0 ? colourOf : (/** @type {number} */ bone) => (bone === chosen ? HOT : COLD);
  let isDrawn = false;
  for (const slot of pose.order) {
    const weights = pose.pictures[slot] < 0 ? null : pose.tables.weights[pose.attachments[slot]];
    if (!weights || (kind === "slot" && slots[slot].name !== name)) continue;
    if (chosen >= 0 && !weights.bones.includes(chosen)) continue;
    isDrawn = true;
    // x, y on the screen, then red, green and blue.
    const rows = Array.from(
      { length: pose.model.attachments[pose.attachments[slot]].vertexCount },
      (_, vertex) => {
        const [x, y] = vertexOf(pose, slot, vertex);
        return [view.x + x * view.scale, view.y - y * view.scale, 0, 0, 0];
      },
    );
    for (let run = 0, pull = 0; run < weights.bones.length; run++) {
      const colour = paint(weights.bones[run]);
      for (; pull < weights.ends[run]; pull++) {
        const row = rows[weights.targets[pull] / 2];
        for (const [n, level] of colour.entries()) row[2 + n] += level * weights.pulls[3 * pull + 2];
      }
    }
    const corners = cornersOf(pose, slot);
    for (let at = 0; at < corners.length; at += 3)
      shade(pen, rows[corners[at]], rows[corners[at + 1]], rows[corners[at + 2]]);
  }
  return isDrawn;
}

/** A 2D canvas cannot blend three corners. @param {CanvasRenderingContext2D} pen @param {number[]} a @param {number[]} b @param {number[]} c */
function shade(pen, a, b, c) {
  const size = Math.max(...[b, c].map((to) => Math.hypot(to[0] - a[0], to[1] - a[1])));
  const isFlat = [2, 3, 4].every((n) => Math.abs(a[n] - b[n]) + Math.abs(a[n] - c[n]) < 8);
  const count = isFlat ? 1 : Math.min(Math.ceil(size / FACET), MOST_FACETS);
  const at = (/** @type {number} */ i, /** @type {number} */ j) =>
    a.map((value, n) => value + ((b[n] - value) * i + (c[n] - value) * j) / count);
  for (let i = 0; i < count; i++) {
    for (let j = 0; i + j < count; j++) {
      const isCut = i + j === count - 1;
      const centre = isCut ? 1 / 3 : 1 / 2;
      // Stroked as well, or seams would show between facets.
      pen.fillStyle = pen.strokeStyle = `rgb(${at(i + centre, j + centre).slice(2)})`;
      pen.beginPath();
      for (const [x, y] of [at(i, j), at(i + 1, j), ...(isCut ? [] : [at(i + 1, j + 1)]), at(i, j + 1)])
        pen.lineTo(x, y);
      pen.closePath();
      pen.fill();
      pen.stroke();
    }
  }
}
