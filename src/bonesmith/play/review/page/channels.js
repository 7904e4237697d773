// The keyed numbers that move a part, by name, as the player plays them.
import { BLOCK, Blend, KEY, Step } from "../../web/js/model/layout.js";
import { curvesOf, SEGMENT } from "../../web/js/pose/curves.js";
import { bonesOf } from "./weights.js";

/** @import { Channel, Model } from "../../web/js/model/model.js" */
/** @import { Pose } from "../../web/js/pose/pose.js" */
/** @import { Target } from "./api.js" */

/**
 * `keys` are seconds. `at` is NaN before the first key, and null for what is not a number, such as a swap.
 * @typedef {{name: string, keys: number[], at: ((time: number) => number) | null}} Track
 */

// As in engine/layout.py.
const BONE_FIELDS = ["rotate", "x", "y", "scaleX", "scaleY", "shearY", "shearX", "inherit"];
const SLOT_FIELDS = ["red", "green", "blue", "alpha", "dark red", "dark green", "dark blue"];
const CONSTRAINT_FIELDS = [
  ["mix", "softness", "bend", "compress", "stretch"],
  ["mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY"],
  ["position", "spacing", "mixRotate", "mixX", "mixY"],
  ["inertia", "strength", "damping", "mass", "wind", "gravity", "mix"],
  ["time", "mix"],
];

/** For the whole rig, every track. @param {Pose} pose @param {string | null} animation @param {Target} target @returns {Track[]} */
export function tracksOf(pose, animation, target) {
  const { model } = pose;
  const index = model.animations.findIndex(({ name }) => name === animation);
  const { channels, firsts, segments } = curvesOf(model, index);
  const blocks = target.kind === "rig" ? null : blocksOf(pose, target);
  return channels.flatMap(
    /** @returns {Track[]} */ (channel, number) => {
      if (blocks && !blocks.has(blockOf(model, channel))) return [];
      const keys = Array.from(
        { length: channel.keyCount },
        (_, key) => model.keys[(channel.firstKey + key) * KEY],
      );
      if (channel.blend > Blend.SWITCH) return [{ name: "", keys, at: null }];
      const at = (/** @type {number} */ time) => {
        let row = firsts[number];
        while (segments[row + SEGMENT] <= time + 1e-6) row += SEGMENT;
        return segments[row + 3] < 0
          ? Number.NaN
          : segments[row + 1] + (time - segments[row]) * segments[row + 2];
      };
      return [{ name: nameOf(model, channel), keys, at }];
    },
  );
}

/** The part, the bones that pull it, and the constraints on those with their targets. @param {Pose} pose @param {Target} target */
function blocksOf(pose, { kind, name }) {
  const { bones, slots, constraints, members } = pose.model;
  const index = (kind === "bone" ? bones : slots).findIndex((each) => each.name === name);
  const own = kind === "bone" ? [index] : bonesOf(pose, index);
  const blocks = new Set(kind === "bone" ? own : [...own, bones.length + index]);
  for (const [number, { kind, source, firstBone, boneCount }] of constraints.entries()) {
    if (!members.subarray(firstBone, firstBone + boneCount).some((bone) => own.includes(bone))) continue;
    blocks.add(bones.length + slots.length + number);
    if (kind !== Step.IK && kind !== Step.TRANSFORM) continue;
    // A foot's target often has no keys, and hangs from a heel that has.
    const shared = lineage(pose.model, members[firstBone]);
    for (const bone of lineage(pose.model, source)) if (!shared.includes(bone)) blocks.add(bone);
  }
  return blocks;
}

/** A bone and all above it. @param {Model} model @param {number} bone */
function lineage({ bones }, bone) {
  const found = [];
  for (let at = bone; at >= 0; at = bones[at].parent) found.push(at);
  return found;
}

/** @param {Model} model @param {Channel} channel */
function blockOf(model, { blend, target }) {
  if (blend <= Blend.SWITCH) return Math.floor(target / BLOCK);
  return blend <= Blend.SEQUENCE ? model.bones.length + target : -1;
}

/** @param {Model} model @param {Channel} channel */
function nameOf({ bones, slots, constraints }, { target }) {
  const [block, field] = [Math.floor(target / BLOCK), target % BLOCK];
  if (block < bones.length) return `${bones[block].name} ${BONE_FIELDS[field]}`;
  const slot = block - bones.length;
  if (slot < slots.length) return `${slots[slot].name} ${SLOT_FIELDS[field]}`;
  const { name, kind } = constraints[slot - slots.length];
  return `${name} ${CONSTRAINT_FIELDS[kind][field]}`;
}
