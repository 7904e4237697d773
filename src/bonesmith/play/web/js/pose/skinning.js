// World vertices of attachments, from their bones and deforms.
import * as layout from "../model/layout.js";

/** @import { Pose } from "./pose.js" */

const { WORLD } = layout;

/** Skins what every slot shows, and turns sequence frames into pictures. @param {Pose} pose */
export function skinSlots(pose) {
  const { attachments, pictures, active, model } = pose;
  for (let slot = 0; slot < attachments.length; slot++) {
    if (attachments[slot] < 0 || !active[model.slots[slot].bone]) {
      attachments[slot] = pictures[slot] = -1;
      continue;
    }
    const { pictureCount, setupPicture, firstPicture } = model.attachments[attachments[slot]];
    const frame = pictures[slot] < 0 ? setupPicture : Math.min(pictures[slot], pictureCount - 1);
    pictures[slot] = pictureCount > 0 ? firstPicture + frame : -1;
    skinSlot(pose, slot, pictures[slot], pose.vertices, 2 * model.slots[slot].firstVertex);
  }
}

/**
 * Writes the x, y pairs of what a slot shows into `out`, from index `to`.
 * @param {Pose} pose @param {number} slot
 * @param {number} picture Or -1.
 * @param {Float32Array | Float64Array} out @param {number} to
 */
export function skinSlot(pose, slot, picture, out, to) {
  const { model, world, deform } = pose;
  const { vertexCount, firstSpan, firstPoint } = model.attachments[pose.attachments[slot]];
  const deformed = pose.deformed[slot] !== 0;
  let offset = model.slots[slot].firstDeform;
  if (firstSpan >= 0) {
    blend(pose, firstSpan, vertexCount, deformed ? offset : -1, out, to);
    return;
  }
  const { points } = model;
  const at = model.slots[slot].bone * WORLD;
  const a = world[at];
  const c = world[at + 1];
  const b = world[at + 2];
  const d = world[at + 3];
  const originX = world[at + 4];
  const originY = world[at + 5];
  let point = 2 * (picture < 0 ? firstPoint : model.pictures[picture].firstPoint);
  for (const end = to + 2 * vertexCount; to < end; to += 2, point += 2, offset += 2) {
    let x = points[point];
    let y = points[point + 1];
    if (deformed) {
      x += deform[offset];
      y += deform[offset + 1];
    }
    out[to] = a * x + b * y + originX;
    out[to + 1] = c * x + d * y + originY;
  }
}

/**
 * Skins weighted vertices.
 * @param {Pose} pose @param {number} firstSpan @param {number} count
 * @param {number} offset Where the deform starts, or -1. It has a pair for each influence, in that one's bone.
 * @param {Float32Array | Float64Array} out @param {number} to
 */
function blend(
  { model: { spans }, tables: { pulls, pullBones }, world, deform },
  firstSpan,
  count,
  offset,
  out,
  to,
) {
  let pull = spans[firstSpan];
  for (let span = firstSpan + 1; span <= firstSpan + count; span++, to += 2) {
    let sumX = 0;
    let sumY = 0;
    for (const end = spans[span]; pull < end; pull++) {
      const at = pullBones[pull] * WORLD;
      const weight = pulls[3 * pull + 2];
      let x = pulls[3 * pull];
      let y = pulls[3 * pull + 1];
      if (offset >= 0) {
        x += deform[offset++] * weight;
        y += deform[offset++] * weight;
      }
      sumX += world[at] * x + world[at + 2] * y + world[at + 4] * weight;
      sumY += world[at + 1] * x + world[at + 3] * y + world[at + 5] * weight;
    }
    out[to] = sumX;
    out[to + 1] = sumY;
  }
}
