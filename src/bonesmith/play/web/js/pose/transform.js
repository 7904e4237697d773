// Transform constraints: properties of one bone drive properties of others.
// World properties are measured in skeleton space, so that mirroring an instance mirrors the result.
import * as layout from "../model/layout.js";
import { editLocal, editWorld, readLocal } from "./bones.js";
import { Affine, DEGREES, PI, turn } from "./maths.js";

/** @import { Constraint, Mapping } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

const { BLOCK, WORLD, RADIANS } = layout;
// These number the properties, and the mixes in the constraint's block.
const { ROTATION, X, Y, SCALE_X, SCALE_Y, SHEAR_Y } = layout.BoneField;

const axes = new Affine();

/** The result of `readMapping`, and how much of it a bone takes. */
class Drive {
  value = NaN;
  mix = NaN;
}

const drive = new Drive();

/** @param {Pose} pose @param {Constraint} constraint @param {number} block Where its values start. */
export function solveTransform(pose, constraint, block) {
  const { values } = pose;
  const { members } = pose.model;
  const { mappings } = pose.tables;
  let unmixed = 0;
  while (unmixed <= SHEAR_Y && values[block + unmixed] === 0) unmixed++;
  if (unmixed > SHEAR_Y) return;
  const { firstBone, firstMapping, localTarget, additive } = constraint;
  if (constraint.localSource) readLocal(pose, constraint.source);
  for (let member = firstBone; member < firstBone + constraint.boneCount; member++) {
    const bone = members[member];
    if (localTarget) editLocal(pose, bone);
    else editWorld(pose, bone);
    for (let index = firstMapping; index < firstMapping + constraint.mappingCount; index++) {
      const property = mappings[index].target;
      drive.mix = values[block + property];
      if (drive.mix === 0) continue;
      readMapping(pose, constraint, mappings[index]);
      if (localTarget) driveLocal(values, bone, property, additive);
      else if (property === X || property === Y) driveOrigin(pose, bone, property - X, additive);
      else driveAxes(pose, bone, property, additive);
    }
  }
}

/**
 * Reads a property of the constraint's source through a mapping. The result is reused by the next call.
 * @param {Pose} pose @param {Constraint} constraint @param {Mapping} mapping
 * @returns {{value: number}}
 */
export function readMapping(pose, { source, localSource, offsets }, mapping) {
  const property = mapping.source;
  if (localSource) drive.value = pose.values[source * BLOCK + property] + offsets[property];
  else if (property === X || property === Y) {
    const { world } = pose;
    const at = source * WORLD + property - X;
    const position = world[at] * offsets[X] + world[at + 2] * offsets[Y] + world[at + 4];
    drive.value = position / pose.placement[2 + property - X];
  } else readAxes(pose, source, property, offsets);
  const mapped = mapping.toOffset + (drive.value - mapping.fromOffset) * mapping.scale;
  drive.value = Math.min(mapping.high, Math.max(mapping.low, mapped));
  return drive;
}

/** @param {Pose} pose @param {number} bone @param {number} property @param {number[]} offsets */
function readAxes(pose, bone, property, offsets) {
  axes.load(pose.world, bone).unplace(pose.placement);
  const { a, c, b, d } = axes;
  const offset = offsets[property];
  if (property === SCALE_X) drive.value = Math.sqrt(a * a + c * c) + offset;
  else if (property === SCALE_Y) drive.value = Math.sqrt(b * b + d * d) + offset;
  else if (property === SHEAR_Y) drive.value = (Math.atan2(d, b) - Math.atan2(c, a)) * DEGREES - 90 + offset;
  else {
    const rotation = Math.atan2(c, a) * DEGREES + offset * (axes.isUpright() ? 1 : -1);
    drive.value = rotation < 0 ? rotation + 360 : rotation;
  }
}

/** @param {Float64Array} values @param {number} bone @param {number} property @param {boolean} additive */
function driveLocal(values, bone, property, additive) {
  const { value, mix } = drive;
  let current = values[bone * BLOCK + property];
  if (property !== SCALE_X && property !== SCALE_Y) current += (additive ? value : value - current) * mix;
  else if (additive) current *= 1 + (value - 1) * mix;
  else if (current !== 0) current += (value - current) * mix;
  if (current * 0 === 0) values[bone * BLOCK + property] = current;
}

/** @param {Pose} pose @param {number} bone @param {number} axis 0 or 1. @param {boolean} additive */
function driveOrigin({ world, placement }, bone, axis, additive) {
  const at = bone * WORLD + 4 + axis;
  const scale = placement[2 + axis];
  const moved = world[at] + (additive ? drive.value : drive.value - world[at] / scale) * drive.mix * scale;
  if (moved * 0 === 0) world[at] = moved;
}

/** @param {Pose} pose @param {number} bone @param {number} property @param {boolean} additive */
function driveAxes({ world, placement }, bone, property, additive) {
  axes.load(world, bone).unplace(placement);
  const { a, c, b, d } = axes;
  const { value, mix } = drive;
  if (property === ROTATION) {
    turn.angle = value * RADIANS - (additive ? 0 : Math.atan2(c, a));
    turn.wrapRadians();
    turn.angle *= mix;
    axes.rotate();
  } else if (property === SHEAR_Y) {
    const yAngle = Math.atan2(d, b);
    turn.angle = (value + 90) * RADIANS - (additive ? PI / 2 : yAngle - Math.atan2(c, a));
    if (!additive) turn.wrapRadians();
    turn.angle = yAngle + turn.angle * mix;
    turn.resolve();
    const length = Math.sqrt(b * b + d * d);
    axes.b = turn.cos * length;
    axes.d = turn.sin * length;
  } else {
    const length = additive ? 1 : Math.sqrt(property === SCALE_X ? a * a + c * c : b * b + d * d);
    const factor = length === 0 ? 1 : 1 + ((value - length) * mix) / length;
    if (property === SCALE_X) {
      axes.a *= factor;
      axes.c *= factor;
    } else {
      axes.b *= factor;
      axes.d *= factor;
    }
  }
  axes.place(placement);
  if (axes.isFinite()) axes.store(world, bone);
}
