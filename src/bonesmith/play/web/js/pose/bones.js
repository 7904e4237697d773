// Between a bone's local and world transforms, in both directions.
// A constraint edits one of the two. The other is worked out again only if something then reads it.
import * as layout from "../model/layout.js";
import { Affine, DEGREES, EPSILON, turn } from "./maths.js";

/** @import { Pose } from "./pose.js" */

// Engines fold a module's own constants into its code, but look imported ones up at each use.
const { BLOCK, WORLD, RADIANS } = layout;
const { ROTATION, X, Y, SCALE_X, SCALE_Y, SHEAR_X, SHEAR_Y, INHERIT } = layout.BoneField;

/** What a bone takes from its parent. */
export const Inherit = /** @type {const} */ ({
  NORMAL: 0,
  ONLY_TRANSLATION: 1,
  NO_ROTATION_OR_REFLECTION: 2,
  NO_SCALE: 3,
  NO_SCALE_OR_REFLECTION: 4,
});

// Which of a bone's transforms is up to date, in `pose.trusted`.
const LOCAL_ONLY = 0;
const BOTH = 1;
const WORLD_ONLY = 2;

/** Radians by which 90 degrees overshoots a right angle, with the short pi. */
const QUARTER_EXCESS = 90 * RADIANS - Math.PI / 2;

const parent = new Affine();
const basis = new Affine();
const axes = new Affine();
/** A local transform that is being recovered. */
const found = new Float64Array(BLOCK);

/** Marks every world transform as out of date. @param {Pose} pose */
export function unplaceAll({ trusted }) {
  for (let bone = 0; bone < trusted.length; bone++) trusted[bone] = LOCAL_ONLY;
}

/**
 * Runs the plan's steps from `step` for as long as they place bones, and returns the next.
 * @param {Pose} pose @param {number} step
 */
export function placeBones(pose, step) {
  const { steps, trusted, values, world, headings } = pose;
  const { parents } = pose.tables;
  for (; step < steps.length && steps[step] >= 0; step++) {
    const bone = steps[step];
    if (trusted[bone] !== LOCAL_ONLY) continue;
    trusted[bone] = BOTH;
    const at = bone * BLOCK;
    // Most bones inherit everything and have square axes, which need one sine and cosine between them.
    if (parents[bone] < 0 || values[at + INHERIT] !== 0 || values[at + SHEAR_X] !== values[at + SHEAR_Y]) {
      placeAnyBone(pose, bone);
      continue;
    }
    const degrees = values[at + ROTATION] + values[at + SHEAR_X];
    if (degrees !== headings[3 * bone]) {
      turn.angle = degrees * RADIANS;
      turn.resolve();
      headings[3 * bone] = degrees;
      headings[3 * bone + 1] = turn.cos;
      headings[3 * bone + 2] = turn.sin;
    }
    const cos = headings[3 * bone + 1];
    const sin = headings[3 * bone + 2];
    const ownA = cos * values[at + SCALE_X];
    const ownC = sin * values[at + SCALE_X];
    const ownB = (-sin - QUARTER_EXCESS * cos) * values[at + SCALE_Y];
    const ownD = (cos - QUARTER_EXCESS * sin) * values[at + SCALE_Y];
    const x = values[at + X];
    const y = values[at + Y];
    const from = parents[bone] * WORLD;
    const to = bone * WORLD;
    const a = world[from];
    const c = world[from + 1];
    const b = world[from + 2];
    const d = world[from + 3];
    world[to] = a * ownA + b * ownC;
    world[to + 1] = c * ownA + d * ownC;
    world[to + 2] = a * ownB + b * ownD;
    world[to + 3] = c * ownB + d * ownD;
    world[to + 4] = a * x + b * y + world[from + 4];
    world[to + 5] = c * x + d * y + world[from + 5];
  }
  return step;
}

/**
 * Loads the world transform of a bone's parent; for a root, the skeleton's placement.
 * @param {Pose} pose @param {number} bone @param {Affine} out
 */
export function loadParent({ tables, world, placement }, bone, out) {
  if (tables.parents[bone] >= 0) return out.load(world, tables.parents[bone]);
  out.a = placement[2];
  out.d = placement[3];
  out.b = out.c = 0;
  out.x = placement[0];
  out.y = placement[1];
  return out;
}

/** @param {Pose} pose @param {number} bone */
function inheritOf(pose, bone) {
  return pose.tables.parents[bone] < 0 ? 0 : pose.values[bone * BLOCK + INHERIT] | 0;
}

/** @param {Pose} pose @param {number} bone */
function placeAnyBone(pose, bone) {
  const { values, placement } = pose;
  const at = bone * BLOCK;
  const inherit = inheritOf(pose, bone);
  loadParent(pose, bone, parent);
  axes.x = parent.a * values[at + X] + parent.b * values[at + Y] + parent.x;
  axes.y = parent.c * values[at + X] + parent.d * values[at + Y] + parent.y;
  turn.angle = values[at + ROTATION];
  if (inherit > Inherit.ONLY_TRANSLATION) {
    if (inherit === Inherit.NO_ROTATION_OR_REFLECTION) {
      squareUp(placement);
      if (basis.a !== 0 || basis.c !== 0) turn.angle -= Math.atan2(basis.c, basis.a) * DEGREES;
      else turn.angle += Math.atan2(parent.d, parent.b) * DEGREES - 90;
    } else {
      findUnitBasis(placement, inherit);
      turn.angle = 0;
    }
    findOwnAxes(values, at);
    axes.seeThrough(basis);
    // A flat parent gives no direction to inherit.
    if (!axes.isFinite()) {
      turn.angle = values[at + ROTATION];
      findOwnAxes(values, at);
    }
  } else findOwnAxes(values, at);
  if (inherit === Inherit.NORMAL) axes.seeThrough(parent);
  else axes.place(placement);
  axes.store(pose.world, bone);
}

/**
 * Sets `axes` to a bone's own, with `turn.angle` degrees in place of its rotation.
 * @param {Float64Array} values @param {number} at
 */
function findOwnAxes(values, at) {
  const rotation = turn.angle;
  turn.angle = (rotation + values[at + SHEAR_X]) * RADIANS;
  turn.resolve();
  axes.a = turn.cos * values[at + SCALE_X];
  axes.c = turn.sin * values[at + SCALE_X];
  turn.angle = (rotation + 90 + values[at + SHEAR_Y]) * RADIANS;
  turn.resolve();
  axes.b = turn.cos * values[at + SCALE_Y];
  axes.d = turn.sin * values[at + SCALE_Y];
}

/**
 * Sets `basis` to the parent's x axis and a y axis at right angles that keeps its area, in skeleton space.
 * @param {Float64Array} placement
 */
function squareUp(placement) {
  const a = parent.a / placement[2];
  const c = parent.c / placement[3];
  const squared = a * a + c * c;
  if (squared > EPSILON * EPSILON) {
    const ratio = Math.abs((a * parent.d) / placement[3] - (c * parent.b) / placement[2]) / squared;
    basis.a = a;
    basis.c = c;
    basis.b = -c * ratio;
    basis.d = a * ratio;
  } else {
    basis.a = basis.c = 0;
    basis.b = -parent.b;
    basis.d = parent.d;
  }
}

/**
 * Sets `basis` to unit axes in skeleton space that point where `turn.angle` degrees points in the parent.
 * @param {Float64Array} placement @param {number} inherit
 */
function findUnitBasis(placement, inherit) {
  turn.angle *= RADIANS;
  turn.resolve();
  const x = (parent.a * turn.cos + parent.b * turn.sin) / placement[2];
  const y = (parent.c * turn.cos + parent.d * turn.sin) / placement[3];
  const length = Math.sqrt(x * x + y * y);
  const mirrored = parent.a * parent.d - parent.b * parent.c < 0 !== placement[2] * placement[3] < 0;
  const side = inherit === Inherit.NO_SCALE && mirrored ? -1 : 1;
  basis.a = x / length;
  basis.c = y / length;
  basis.b = -basis.c * side;
  basis.d = basis.a * side;
}

/**
 * Finds the local transform that gives a bone's world transform; if there is none, the old one stays.
 * @param {Pose} pose @param {number} bone
 */
function recoverLocal(pose, bone) {
  const inherit = inheritOf(pose, bone);
  basis.invert(loadParent(pose, bone, parent));
  axes.load(pose.world, bone);
  found[X] = basis.a * (axes.x - parent.x) + basis.b * (axes.y - parent.y);
  found[Y] = basis.c * (axes.x - parent.x) + basis.d * (axes.y - parent.y);
  if (inherit === Inherit.NORMAL) {
    axes.seeThrough(basis);
    decompose();
  } else decomposePartly(pose.placement, inherit);
  let sum = 0;
  for (let field = 0; field < INHERIT; field++) sum += found[field];
  if (sum * 0 !== 0) return;
  for (let field = 0; field < INHERIT; field++) pose.values[bone * BLOCK + field] = found[field];
}

/** As `decompose`, for world `axes`, with `basis` the parent's inverse.
 * @param {Float64Array} placement @param {number} inherit */
function decomposePartly(placement, inherit) {
  const heading = Math.atan2(basis.c * axes.a + basis.d * axes.c, basis.a * axes.a + basis.b * axes.c);
  axes.unplace(placement);
  if (inherit === Inherit.ONLY_TRANSLATION) decompose();
  else if (inherit === Inherit.NO_ROTATION_OR_REFLECTION) {
    squareUp(placement);
    const inherited = Math.atan2(basis.c, basis.a) * DEGREES;
    axes.seeThrough(basis.invert(basis));
    decompose();
    found[ROTATION] += inherited;
  } else {
    turn.angle = heading * DEGREES;
    findUnitBasis(placement, inherit);
    axes.seeThrough(basis.invert(basis));
    decompose();
    // The basis already turns with the bone, so any turn that is left is shear.
    turn.angle = found[SHEAR_Y] + found[ROTATION];
    turn.wrapDegrees();
    found[SHEAR_Y] = turn.angle;
    found[SHEAR_X] = found[ROTATION];
    found[ROTATION] = heading * DEGREES;
  }
}

/** Puts `axes` in `found` as rotation, scale and y shear. A reflection becomes a negative y scale. */
function decompose() {
  const { a, c, b, d } = axes;
  found[SCALE_X] = Math.sqrt(a * a + c * c);
  found[SCALE_Y] = Math.sqrt(b * b + d * d);
  found[SHEAR_X] = found[SHEAR_Y] = 0;
  const hasY = found[SCALE_Y] > EPSILON;
  const yAngle = hasY ? Math.atan2(d, b) * DEGREES : 90;
  if (!(found[SCALE_X] > EPSILON)) {
    found[SCALE_X] = 0;
    found[ROTATION] = yAngle - 90;
    return;
  }
  found[ROTATION] = Math.atan2(c, a) * DEGREES;
  if (!hasY) return;
  const side = a * d - b * c < 0 ? -1 : 1;
  turn.angle = yAngle - 90 * side - found[ROTATION];
  turn.wrapDegrees();
  found[SHEAR_Y] = turn.angle;
  found[SCALE_Y] *= side;
}

/** Call before reading a bone's local transform. @param {Pose} pose @param {number} bone */
export function readLocal(pose, bone) {
  if (pose.trusted[bone] !== WORLD_ONLY) return;
  recoverLocal(pose, bone);
  pose.trusted[bone] = BOTH;
}

/** Call before changing a bone's local transform. @param {Pose} pose @param {number} bone */
export function editLocal(pose, bone) {
  readLocal(pose, bone);
  pose.trusted[bone] = LOCAL_ONLY;
  unplaceBelow(pose, bone);
}

/** Call before changing a bone's world transform. @param {Pose} pose @param {number} bone */
export function editWorld(pose, bone) {
  pose.trusted[bone] = WORLD_ONLY;
  unplaceBelow(pose, bone);
}

/** @param {Pose} pose @param {number} top */
function unplaceBelow(pose, top) {
  const { tree, starts, stops } = pose.tables;
  for (let position = starts[top]; position < stops[top]; ) {
    const bone = tree[position];
    if (pose.trusted[bone] === LOCAL_ONLY) position = stops[bone];
    else {
      readLocal(pose, bone); // While its parent is still where it was.
      pose.trusted[bone] = LOCAL_ONLY;
      position++;
    }
  }
}
