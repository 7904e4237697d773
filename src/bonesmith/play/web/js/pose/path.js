// Path constraints: bones laid out along a path attachment.
// Nothing is kept between frames, so one degenerate frame cannot spoil the next.
import * as layout from "../model/layout.js";
import { editWorld } from "./bones.js";
import { Affine, EPSILON, turn, Vector } from "./maths.js";
import { Walk } from "./walk.js";

/** @import { Constraint } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

const { WORLD, RADIANS, Kind } = layout;
// The constraint's block of values.
const POSITION = 0;
const SPACING = 1;
const MIX_ROTATE = 2;
const MIX_X = 3;
const MIX_Y = 4;

const Position = { FIXED: 0, PERCENT: 1 };
const Spacing = { LENGTH: 0, FIXED: 1, PERCENT: 2, PROPORTIONAL: 3 };
const Rotate = { TANGENT: 0, CHAIN: 1, CHAIN_SCALE: 2 };

const walk = new Walk();
const axes = new Affine();
/** Where the next bone starts, and which way it should point. */
const origin = new Vector();
const toward = new Vector();

/** @param {Pose} pose @param {Constraint} constraint @param {number} block Where its values start. */
export function solvePath(pose, constraint, block) {
  const { values, model } = pose;
  const { source, boneCount, spacingMode, rotateMode } = constraint;
  const shown = pose.attachments[source];
  if (shown < 0 || model.attachments[shown].kind !== Kind.PATH || boneCount === 0) return;
  if (values[block + MIX_ROTATE] === 0 && values[block + MIX_X] === 0 && values[block + MIX_Y] === 0) return;
  walk.start(pose, source, model.attachments[shown]);
  // A chain needs a stop for its last tip too.
  const stopCount = boneCount + (rotateMode === Rotate.TANGENT ? 0 : 1);
  spaceOut(pose, constraint, block, stopCount);

  const { gaps } = pose.tables;
  const isRelative = spacingMode === Spacing.PERCENT || spacingMode === Spacing.PROPORTIONAL;
  const unit = isRelative ? walk.length / (spacingMode === Spacing.PERCENT ? 1 : stopCount) : 1;
  const upright = axes.load(pose.world, model.slots[source].bone).isUpright();
  walk.distance = values[block + POSITION] * (constraint.positionMode === Position.PERCENT ? walk.length : 1);
  walk.locate();
  origin.x = walk.x;
  origin.y = walk.y;
  for (let index = 0; index < boneCount; index++) {
    toward.x = walk.towardX;
    toward.y = walk.towardY;
    if (index + 1 < stopCount) {
      walk.distance += gaps[index] * unit;
      walk.locate();
    }
    follow(pose, constraint, block, index, upright);
  }
}

/**
 * Finds each bone's world length, in `reaches`, and the spacing from its stop to the next, in `gaps`.
 * @param {Pose} pose @param {Constraint} constraint @param {number} block @param {number} stopCount
 */
function spaceOut({ model, tables, world, values }, { firstBone, spacingMode }, block, stopCount) {
  const { gaps, reaches } = tables;
  const spacing = values[block + SPACING];
  let total = 0;
  for (let index = 0; index < stopCount - 1; index++) {
    const bone = model.members[firstBone + index];
    const rest = tables.boneLengths[bone];
    const x = rest * world[bone * WORLD];
    const y = rest * world[bone * WORLD + 1];
    const length = Math.sqrt(x * x + y * y);
    reaches[index] = length;
    gaps[index] = spacing;
    if (spacingMode === Spacing.PERCENT) continue;
    if (rest < EPSILON) reaches[index] = 0;
    else if (spacingMode === Spacing.PROPORTIONAL) {
      gaps[index] = length;
      total += length;
    } else
      gaps[index] =
        ((spacingMode === Spacing.LENGTH ? Math.max(0, rest + spacing) : spacing) * length) / rest;
  }
  if (total > 0)
    for (let index = 0; index < stopCount - 1; index++) gaps[index] *= (stopCount / total) * spacing;
}

/**
 * Moves one bone to `origin`, and moves that on. The walk is already at the next stop.
 * @param {Pose} pose @param {Constraint} constraint @param {number} block @param {number} index
 * @param {boolean} upright Whether the path is not mirrored.
 */
function follow(pose, { firstBone, rotateMode, offsets }, block, index, upright) {
  const { values, world, tables } = pose;
  const bone = pose.model.members[firstBone + index];
  const mix = values[block + MIX_ROTATE];
  editWorld(pose, bone);
  axes.load(world, bone);
  axes.x += (origin.x - axes.x) * values[block + MIX_X];
  axes.y += (origin.y - axes.y) * values[block + MIX_Y];
  const reachX = walk.x - origin.x;
  const reachY = walk.y - origin.y;
  origin.x = walk.x;
  origin.y = walk.y;
  if (rotateMode === Rotate.CHAIN_SCALE && tables.reaches[index] !== 0) {
    const factor = (Math.sqrt(reachX * reachX + reachY * reachY) / tables.reaches[index] - 1) * mix + 1;
    axes.a *= factor;
    axes.c *= factor;
  }
  if (mix > 0) {
    if (rotateMode !== Rotate.TANGENT) {
      toward.x = tables.gaps[index] === 0 ? walk.towardX : reachX;
      toward.y = tables.gaps[index] === 0 ? walk.towardY : reachY;
    }
    const dot = axes.a * toward.x + axes.c * toward.y;
    const cross = axes.a * toward.y - axes.c * toward.x;
    const size = Math.sqrt(dot * dot + cross * cross);
    // Usually the bone turns all the way, which needs no angle.
    const snaps = mix === 1 && offsets[0] === 0 && size > EPSILON;
    if (snaps) {
      turn.cos = dot / size;
      turn.sin = cross / size;
    } else turn.angle = Math.atan2(toward.y, toward.x) - Math.atan2(axes.c, axes.a);
    if (rotateMode === Rotate.CHAIN && offsets[0] === 0) {
      // A rigid chain starts each bone at the tip of the one before, even off the path.
      const length = tables.boneLengths[bone];
      if (!snaps) turn.resolve();
      origin.x += (length * (turn.cos * axes.a - turn.sin * axes.c) - reachX) * mix;
      origin.y += (length * (turn.sin * axes.a + turn.cos * axes.c) - reachY) * mix;
    }
    if (!snaps) {
      turn.angle += offsets[0] * RADIANS * (upright ? 1 : -1);
      turn.wrapRadians();
      turn.angle *= mix;
      turn.resolve();
    }
    axes.rotateResolved();
  }
  if (axes.isFinite()) axes.store(world, bone);
}
