// Inverse kinematics for one bone or two. It works in the space of the chain's parent.
import * as layout from "../model/layout.js";
import { editLocal, Inherit, loadParent } from "./bones.js";
import { Affine, DEGREES, EPSILON, PI, turn, Vector } from "./maths.js";

/** @import { Constraint } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

const { BLOCK, WORLD } = layout;
const { ROTATION, X, Y, SCALE_X, SCALE_Y, SHEAR_X, INHERIT } = layout.BoneField;
// The constraint's block of values.
const MIX = 0;
const SOFTNESS = 1;
const BEND = 2;
const COMPRESS = 3;
const STRETCH = 4;

/** What stretching a bone does to its width. */
export const ScaleY = /** @type {const} */ ({ NONE: 0, UNIFORM: 1, VOLUME: 2 });

/** The chain in hand. Angles are radians: the upper bone from the x axis, and the lower from the upper. */
class Limb {
  upperLength = NaN;
  lowerLength = NaN;
  upperAngle = NaN;
  lowerAngle = NaN;
  /** 1 or -1. */
  bend = NaN;
  /** The distance to the target over the length that reaches for it. */
  ratio = NaN;
}

const limb = new Limb();
const space = new Affine();
const target = new Vector();
const joint = new Vector();
/** The target, from the first bone's origin. */
const reach = new Vector();
/** The upper bone's, unsigned. */
const scale = new Vector();

/** @param {Pose} pose @param {Constraint} constraint @param {number} block Where its values start. */
export function solveIk(pose, constraint, block) {
  const { values, world } = pose;
  if (values[block + MIX] === 0) return;
  const first = pose.model.members[constraint.firstBone];
  const last = pose.model.members[constraint.firstBone + constraint.boneCount - 1];
  const upper = first * BLOCK;
  const lower = last * BLOCK;
  if (first !== last && (values[upper + INHERIT] !== 0 || values[lower + INHERIT] !== 0)) return;
  target.x = world[constraint.source * WORLD + 4];
  target.y = world[constraint.source * WORLD + 5];
  editLocal(pose, first);
  if (first !== last) editLocal(pose, last);
  const rotation = values[upper + ROTATION];
  const scaleX = values[upper + SCALE_X];
  const scaleY = values[upper + SCALE_Y];
  const lowerRotation = values[lower + ROTATION];
  const lowerY = values[lower + Y];
  loadParent(pose, first, space);
  if (first === last) aim(pose, first, block, constraint.scaleYMode, true);
  else bend(pose, first, last, block, constraint.scaleYMode);
  const sum = values[upper + ROTATION] + values[upper + SCALE_X] + values[upper + SCALE_Y];
  if ((sum + values[lower + ROTATION]) * 0 === 0) return;
  // A degenerate chain has no answer, so it stays as it was animated.
  values[upper + ROTATION] = rotation;
  values[upper + SCALE_X] = scaleX;
  values[upper + SCALE_Y] = scaleY;
  values[lower + ROTATION] = lowerRotation;
  values[lower + Y] = lowerY;
}

/**
 * Sets `out` to a world point in `space`, from a bone's origin there. In a flat space, every point is at
 * the space's own origin, and the result is false.
 * @param {Vector} point @param {Float64Array} values @param {number} at @param {Vector} out
 */
function measureFrom(point, values, at, out) {
  const area = space.a * space.d - space.b * space.c;
  const factor = Math.abs(area) <= EPSILON ? 0 : 1 / area;
  const x = point.x - space.x;
  const y = point.y - space.y;
  out.x = (x * space.d - y * space.b) * factor - values[at + X];
  out.y = (y * space.a - x * space.c) * factor - values[at + Y];
  return factor !== 0;
}

/** Scales a bone by `limb.ratio`.
 * @param {Float64Array} values @param {number} at @param {number} block @param {number} scaleYMode */
function lengthen(values, at, block, scaleYMode) {
  const factor = (limb.ratio - 1) * values[block + MIX] + 1;
  values[at + SCALE_X] *= factor;
  if (scaleYMode === ScaleY.UNIFORM) values[at + SCALE_Y] *= factor;
  // Below 0.7 a line takes over, so that a bone squashed flat is four times as wide, not infinite.
  if (scaleYMode === ScaleY.VOLUME) values[at + SCALE_Y] /= factor >= 0.7 ? factor : 0.25 + 0.642857 * factor;
}

/** Turns a bone by `turn.angle` degrees, the short way, as far as the mix says.
 * @param {Float64Array} values @param {number} at @param {number} block */
function mixTurn(values, at, block) {
  turn.wrapDegrees();
  values[at + ROTATION] += turn.angle * values[block + MIX];
}

/**
 * @param {Pose} pose @param {number} bone @param {number} block @param {number} scaleYMode
 * @param {boolean} mayCompress
 */
function aim({ values, world, placement, tables }, bone, block, scaleYMode, mayCompress) {
  const at = bone * BLOCK;
  const inherit = values[at + INHERIT];
  const worldX = target.x - world[bone * WORLD + 4];
  const worldY = target.y - world[bone * WORLD + 5];
  turn.angle = -values[at + SHEAR_X] - values[at + ROTATION];
  if (inherit === Inherit.NO_ROTATION_OR_REFLECTION) {
    const { a, c, b, d } = space;
    const ratio = Math.abs(a * d - b * c) / Math.max(EPSILON, a * a + c * c);
    const x = a / placement[2];
    const y = c / placement[3];
    space.b = -y * ratio * placement[2];
    space.d = x * ratio * placement[3];
    turn.angle += Math.atan2(y, x) * DEGREES;
  }
  if (inherit === Inherit.ONLY_TRANSLATION) {
    reach.x = worldX * Math.sign(placement[2]);
    reach.y = worldY * Math.sign(placement[3]);
  } else if (!measureFrom(target, values, at, reach)) reach.x = reach.y = 0;
  turn.angle += Math.atan2(reach.y, reach.x) * DEGREES + (values[at + SCALE_X] < 0 ? 180 : 0);
  mixTurn(values, at, block);

  const length = tables.boneLengths[bone] * values[at + SCALE_X];
  if (!(length > EPSILON)) return;
  const x = inherit >= Inherit.NO_SCALE ? worldX : reach.x;
  const y = inherit >= Inherit.NO_SCALE ? worldY : reach.y;
  limb.ratio = Math.sqrt(x * x + y * y) / length;
  const compresses = mayCompress && values[block + COMPRESS] !== 0 && limb.ratio < 1;
  if (compresses || (values[block + STRETCH] !== 0 && limb.ratio > 1))
    lengthen(values, at, block, scaleYMode);
}

/**
 * @param {Pose} pose @param {number} first @param {number} second @param {number} block
 * @param {number} scaleYMode
 */
function bend(pose, first, second, block, scaleYMode) {
  const { values, world } = pose;
  const upper = first * BLOCK;
  const lower = second * BLOCK;
  const stretches = values[block + STRETCH] !== 0;
  scale.x = Math.abs(values[upper + SCALE_X]);
  scale.y = Math.abs(values[upper + SCALE_Y]);
  const isUniform = Math.abs(scale.x - scale.y) <= EPSILON;
  if (stretches || !isUniform) values[lower + Y] = 0;
  const x = values[lower + X];
  const y = values[lower + Y];
  const from = first * WORLD;
  joint.x = world[from] * x + world[from + 2] * y + world[from + 4];
  joint.y = world[from + 1] * x + world[from + 3] * y + world[from + 5];
  measureFrom(joint, values, upper, joint);
  limb.upperLength = Math.sqrt(joint.x * joint.x + joint.y * joint.y);
  limb.lowerLength = pose.tables.boneLengths[second] * Math.abs(values[lower + SCALE_X]);
  limb.bend = values[block + BEND];
  if (limb.upperLength < EPSILON) {
    aim(pose, first, block, ScaleY.NONE, false);
    values[lower + ROTATION] = 0;
    return;
  }

  measureFrom(target, values, upper, reach);
  if (values[block + SOFTNESS] !== 0) soften(values, lower, block);
  if (!isUniform) reachOnEllipse();
  else if (!reachOnCircle() && stretches) lengthen(values, upper, block, scaleYMode);

  const flipped = values[upper + SCALE_X] < 0;
  const handedness = flipped !== values[upper + SCALE_Y] < 0 ? -1 : 1;
  const jointAngle = Math.atan2(y, x) * handedness;
  turn.angle = (limb.upperAngle - jointAngle) * DEGREES + (flipped ? 180 : 0) - values[upper + ROTATION];
  mixTurn(values, upper, block);
  const lowerAngle = ((limb.lowerAngle + jointAngle) * DEGREES - values[lower + SHEAR_X]) * handedness;
  turn.angle = lowerAngle + (values[lower + SCALE_X] < 0 ? 180 : 0) - values[lower + ROTATION];
  mixTurn(values, lower, block);
}

/**
 * Pulls the target in as it nears full reach, so that the limb straightens gradually.
 * @param {Float64Array} values @param {number} lower @param {number} block
 */
function soften(values, lower, block) {
  const softness = values[block + SOFTNESS] * scale.x * (Math.abs(values[lower + SCALE_X]) + 1) * 0.5;
  const distance = Math.sqrt(reach.x * reach.x + reach.y * reach.y);
  const intoZone = distance - (limb.upperLength + limb.lowerLength * scale.x) + softness;
  if (!(intoZone > 0)) return;
  const remaining = Math.min(1, intoZone / (softness * 2)) - 1;
  const pull = (intoZone - softness * (1 - remaining * remaining)) / distance;
  reach.x -= pull * reach.x;
  reach.y -= pull * reach.y;
}

/** With uniform scale the tip circles the joint. Returns false if the target is too far away. */
function reachOnCircle() {
  const upper = limb.upperLength;
  const lower = limb.lowerLength * scale.x;
  const { x, y } = reach;
  const wanted = (x * x + y * y - upper * upper - lower * lower) / (2 * upper * lower);
  const cosine = Math.max(-1, Math.min(1, wanted));
  const sine = (wanted < -1 ? Math.sin(PI) : Math.sqrt((1 - cosine) * (1 + cosine))) * limb.bend;
  const tipX = upper + lower * cosine;
  const tipY = lower * sine;
  limb.lowerAngle = wanted < -1 ? PI * limb.bend : Math.atan2(sine, cosine);
  limb.upperAngle = Math.atan2(y * tipX - x * tipY, x * tipX + y * tipY);
  limb.ratio = Math.sqrt(x * x + y * y) / (upper + lower);
  return !(wanted > 1);
}

/** With unequal scales the tip runs on an ellipse. Finds where that is as far away as the target. */
function reachOnEllipse() {
  const upper = limb.upperLength;
  const wide = scale.x * limb.lowerLength;
  const tall = scale.y * limb.lowerLength;
  const squared = reach.x * reach.x + reach.y * reach.y;
  const heading = Math.atan2(reach.y, reach.x);
  // The tip's x, along the upper bone, is a root of a quadratic; NaN if that has none.
  const second = tall * tall - wide * wide;
  const first = -2 * tall * tall * upper;
  const constant = tall * tall * upper * upper + wide * wide * squared - wide * wide * (tall * tall);
  const pivot = -0.5 * (first + Math.sqrt(first * first - 4 * second * constant) * (first < 0 ? -1 : 1));
  const x = Math.abs(pivot / second) < Math.abs(constant / pivot) ? pivot / second : constant / pivot;
  if (squared >= x * x) {
    const y = Math.sqrt(squared - x * x) * limb.bend;
    limb.upperAngle = heading - Math.atan2(y, x);
    limb.lowerAngle = Math.atan2(y / scale.y, (x - upper) / scale.x);
    return;
  }

  // Out of reach: take the ellipse's nearest or farthest point, whichever the target is closer to. Those
  // are the ends of its axis, unless its side has a turning point (else `side` is NaN).
  const cosine = (wide * upper) / second;
  const sideX = upper + wide * cosine;
  const sideY = tall * Math.sqrt((1 - cosine) * (1 + cosine));
  const side = sideX * sideX + sideY * sideY;
  const folded = (upper - wide) * (upper - wide);
  const straight = (upper + wide) * (upper + wide);
  const nearer = side < folded;
  const farther = side > straight;
  const isNear = squared <= ((nearer ? side : folded) + (farther ? side : straight)) * 0.5;
  if (isNear ? nearer : farther) {
    limb.upperAngle = heading - Math.atan2(sideY * limb.bend, sideX);
    limb.lowerAngle = Math.acos(cosine) * limb.bend;
  } else {
    limb.upperAngle = heading - Math.atan2(0, isNear ? upper - wide : upper + wide) * limb.bend;
    limb.lowerAngle = isNear ? PI * limb.bend : 0;
  }
}
