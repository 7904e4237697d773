// World vertices of attachments, from their bones and deforms.
// Indices in the inner loops use bit operators, which spare each a check for overflow.
import * as layout from "../model/layout.js";

/** @import { Pose } from "./pose.js" */
/** @import { Weights } from "./tables.js" */

const { WORLD } = layout;

/** Skins what every slot shows, and turns sequence frames into pictures. @param {Pose} pose */
export function skinSlots(pose) {
  const { attachments, pictures, active, model } = pose;
  for (let slot = 0; slot < attachments.length; slot++) {
    if (attachments[slot] < 0 || !active[model.slots[slot].bone]) {
      attachments[slot] = pictures[slot] = -1;
      continue;
    }
    const { pictureCount, setupPicture, firstPicture, firstPoint, vertexCount } =
      model.attachments[attachments[slot]];
    const frame = pictures[slot] < 0 ? setupPicture : Math.min(pictures[slot], pictureCount - 1);
    pictures[slot] = pictureCount > 0 ? firstPicture + frame : -1;
    const weights = pose.tables.weights[attachments[slot]];
    if (weights !== null) skinWeighted(pose, slot, weights, vertexCount);
    else
      skinRigid(
        pose,
        slot,
        pictureCount > 0 ? model.pictures[pictures[slot]].firstPoint : firstPoint,
        vertexCount,
      );
  }
}

/** @param {Pose} pose @param {number} slot @param {number} firstPoint @param {number} count */
function skinRigid({ model, world, vertices, deform, deformed }, slot, firstPoint, count) {
  const { points } = model;
  const { bone, firstVertex, firstDeform } = model.slots[slot];
  const isDeformed = deformed[slot] !== 0;
  const at = bone * WORLD;
  const a = world[at];
  const c = world[at + 1];
  const b = world[at + 2];
  const d = world[at + 3];
  const originX = world[at + 4];
  const originY = world[at + 5];
  for (let vertex = 0; vertex < count; vertex++) {
    const from = (firstPoint + vertex) << 1;
    const to = (firstVertex + vertex) << 1;
    let x = points[from];
    let y = points[from | 1];
    if (isDeformed) {
      x += deform[firstDeform + 2 * vertex];
      y += deform[firstDeform + 2 * vertex + 1];
    }
    vertices[to] = a * x + b * y + originX;
    vertices[to | 1] = c * x + d * y + originY;
  }
}

/** @param {Pose} pose @param {number} slot @param {Weights} weights @param {number} count */
function skinWeighted(pose, slot, weights, count) {
  const { vertices } = pose;
  const { sums } = pose.tables;
  const { firstVertex } = pose.model.slots[slot];
  addPulls(pose, slot, weights, sums);
  for (let vertex = 0; vertex < count; vertex++) {
    const from = vertex << 1;
    const to = (firstVertex + vertex) << 1;
    vertices[to] = sums[from];
    vertices[to | 1] = sums[from | 1];
    sums[from] = sums[from | 1] = 0;
  }
}

/**
 * Adds a slot's world vertices to `sums`. Most of a meshed rig's time goes here.
 * @param {Pose} pose @param {number} slot @param {Weights} weights @param {Float64Array} sums
 */
export function addPulls(pose, slot, weights, sums) {
  const { world } = pose;
  const { bones, ends, pulls, targets } = weights;
  if (pose.deformed[slot]) addOffsets(pose, pose.model.slots[slot].firstDeform, weights, sums);
  for (let run = 0, pull = 0; run < bones.length; run++) {
    const at = bones[run] * WORLD;
    const a = world[at];
    const c = world[at + 1];
    const b = world[at + 2];
    const d = world[at + 3];
    const originX = world[at + 4];
    const originY = world[at + 5];
    for (const end = ends[run]; pull < end; pull++) {
      const row = (3 * pull) | 0;
      const x = pulls[row];
      const y = pulls[(row + 1) | 0];
      const weight = pulls[(row + 2) | 0];
      const to = targets[pull];
      sums[to] += a * x + b * y + originX * weight;
      sums[to | 1] += c * x + d * y + originY * weight;
    }
  }
}

/**
 * A weighted deform has an offset for each influence, in that influence's bone.
 * @param {Pose} pose @param {number} first Where the slot's deform starts.
 * @param {Weights} weights @param {Float64Array} sums
 */
function addOffsets({ world, deform }, first, { bones, ends, pulls, sources, targets }, sums) {
  for (let run = 0, pull = 0; run < bones.length; run++) {
    const at = bones[run] * WORLD;
    for (const end = ends[run]; pull < end; pull++) {
      const x = deform[first + 2 * sources[pull]];
      const y = deform[first + 2 * sources[pull] + 1];
      if (x === 0 && y === 0) continue;
      sums[targets[pull]] += (world[at] * x + world[at + 2] * y) * pulls[3 * pull + 2];
      sums[targets[pull] + 1] += (world[at + 1] * x + world[at + 3] * y) * pulls[3 * pull + 2];
    }
  }
}
