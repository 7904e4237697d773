// A pose as plain data, by name.
import { BLOCK, WORLD } from "./model/layout.js";

/** @import { Box } from "./model/model.js" */
/** @import { Pose } from "./pose/pose.js" */

/**
 * @typedef {{a: number, b: number, c: number, d: number, x: number, y: number, rotation: number,
 *   scaleX: number, scaleY: number}} BoneTransform
 *   In the world, y up. The bone's point (u, v) is at (a u + b v + x, c u + d v + y). `rotation` is its x
 *   axis's, in degrees anticlockwise; the scales are the lengths of its axes.
 * @typedef {{slot: string, attachment: string, region: string, color: number[], vertices: number[]}} DrawnSlot
 *   `color` is the slot's times the attachment's. `vertices` are world x, y pairs, before clipping.
 * @typedef {{time: number, bones: Record<string, number[]>, slots: DrawnSlot[]}} Frame
 *   As `bonesmith sample` prints it: the active bones as (a, b, c, d, x, y), and the slots back to front.
 */

/** @param {Pose} pose @param {number} bone */
function matrixOf({ world }, bone) {
  const at = bone * WORLD;
  return [world[at], world[at + 2], world[at + 1], world[at + 3], world[at + 4], world[at + 5]];
}

/** @param {Pose} pose @param {number} bone @returns {BoneTransform} */
export function transformOf(pose, bone) {
  const [a, b, c, d, x, y] = matrixOf(pose, bone);
  const rotation = (Math.atan2(c, a) * 180) / Math.PI;
  return { a, b, c, d, x, y, rotation, scaleX: Math.hypot(a, c), scaleY: Math.hypot(b, d) };
}

/** @param {Pose} pose @param {number} time @returns {Frame} */
export function frameOf(pose, time) {
  const { model, pictures } = pose;
  const bones = model.bones.flatMap(({ name }, i) => (pose.active[i] ? [[name, matrixOf(pose, i)]] : []));
  const slots = [...pose.order]
    .filter((slot) => pictures[slot] >= 0)
    .map((slot) => {
      const { name, color, vertexCount } = model.attachments[pose.attachments[slot]];
      const first = 2 * model.slots[slot].firstVertex;
      return {
        slot: model.slots[slot].name,
        attachment: name,
        region: model.pictures[pictures[slot]].region,
        color: color.map((part, n) => part * pose.values[(model.bones.length + slot) * BLOCK + n]),
        vertices: [...pose.vertices.subarray(first, first + 2 * vertexCount)],
      };
    });
  return { time, bones: Object.fromEntries(bones), slots };
}

/** Round the regions and meshes that are not wholly transparent, before clipping. @param {Pose} pose @returns {Box} */
export function boundsOf({ model, pictures, attachments, values, vertices }) {
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let slot = 0; slot < pictures.length; slot++) {
    if (pictures[slot] < 0) continue;
    const { vertexCount, color } = model.attachments[attachments[slot]];
    if (color[3] * values[(model.bones.length + slot) * BLOCK + 3] === 0) continue;
    const first = 2 * model.slots[slot].firstVertex;
    for (let at = first; at < first + 2 * vertexCount; at += 2) {
      left = Math.min(left, vertices[at]);
      right = Math.max(right, vertices[at]);
      bottom = Math.min(bottom, vertices[at + 1]);
      top = Math.max(top, vertices[at + 1]);
    }
  }
  if (!(left <= right)) return { x: 0, y: 0, width: 0, height: 0 };
  return { x: left, y: bottom, width: right - left, height: top - bottom };
}
