// Physics constraints: damped springs that make a bone trail its animated place.
// Springs advance in fixed steps, and what is shown is interpolated back by the unspent time, so the motion
// hardly depends on the display's rate.
import { editWorld } from "./bones.js";
import { ScaleY } from "./ik.js";
import { Affine, PI, turn } from "./maths.js";

/** @import { Constraint } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

// The constraint's block of values.
const INERTIA = 0;
const STRENGTH = 1;
const DAMPING = 2;
const MASS = 3;
const WIND = 4;
const GRAVITY = 5;
const MIX = 6;

// A spring's numbers in `pose.springs`. First come the four ways in which it can give, three numbers each.
const SLIDE = 0; // Along x, then y.
const TURN = 6;
const STRETCH = 9;
// Pairs from the last update: the bone's animated origin, its shown origin, and its tip from there.
const ANCHOR = 12;
const ORIGIN = 14;
const TIP = 16;
const STARTED = 18;
const CLOCK = 19;
/** Seconds that did not make a whole step. */
const UNSPENT = 20;
/** Numbers in a spring. */
export const SPRING = 21;

// One way of giving. Its lag is how far the last update's steps moved it.
const OFFSET = 0;
const VELOCITY = 1;
const LAG = 2;

/** One update of one spring: `count` steps of `seconds`, each keeping `retained` of the velocity. */
class Update {
  count = NaN;
  seconds = NaN;
  retained = NaN;
  perForce = NaN;
  strength = NaN;
  /** On the offset that is being stepped. */
  force = NaN;
  /** The part of a step by which what is shown trails the springs: in the last update, and in this. */
  behindBefore = NaN;
  behind = NaN;
}

const update = new Update();
const axes = new Affine();
/** Wind and gravity together: x, y. */
const force = new Float64Array(2);
/** How far the bone's own movement may count, in world units: x, y. */
const limit = new Float64Array(2);

/** Puts one spring at rest. @param {Pose} pose @param {number} index */
export function resetSpring({ springs, clock }, index) {
  for (let field = 0; field < SPRING; field++) springs[index * SPRING + field] = 0;
  springs[index * SPRING + CLOCK] = clock;
}

/** Puts every spring at rest. @param {Pose} pose */
export function resetPhysics(pose) {
  // Rounding in the clock decides where steps fall, so a replay must start it afresh too.
  pose.clock = 0;
  pose.springs.fill(0);
}

/**
 * Makes the springs react as if the rig had been carried by dx, dy world units.
 * @param {Pose} pose @param {number} dx @param {number} dy
 */
export function shiftSprings({ springs }, dx, dy) {
  for (let at = 0; at < springs.length; at += SPRING) {
    springs[at + ANCHOR] -= dx;
    springs[at + ANCHOR + 1] -= dy;
    springs[at + ORIGIN] -= dx;
    springs[at + ORIGIN + 1] -= dy;
  }
}

/** @param {Pose} pose @param {Constraint} constraint @param {number} block Where its values start. */
export function solvePhysics(pose, constraint, block) {
  if (pose.values[block + MIX] === 0) return;
  const { springs } = pose;
  const bone = constraint.source;
  const at = constraint.spring * SPRING;
  editWorld(pose, bone);
  axes.load(pose.world, bone);
  if (springs[at + STARTED] !== 0) {
    const swings = constraint.rotate > 0 || constraint.shearX > 0 || constraint.scaleX > 0;
    planUpdate(pose, constraint, block, swings || constraint.x > 0 || constraint.y > 0);
    if (constraint.x > 0) slide(pose, constraint, block, 0);
    if (constraint.y > 0) slide(pose, constraint, block, 1);
    if (swings) {
      swing(pose, constraint, block);
      showSwing(pose, constraint, block);
    }
  } else {
    springs[at + STARTED] = 1;
    springs[at + ANCHOR] = axes.x;
    springs[at + ANCHOR + 1] = axes.y;
    springs[at + UNSPENT] += Math.max(pose.clock - springs[at + CLOCK], 0);
  }
  if (!axes.isFinite()) {
    resetSpring(pose, constraint.spring);
    return;
  }
  axes.store(pose.world, bone);
  springs[at + CLOCK] = pose.clock;
  springs[at + ORIGIN] = axes.x;
  springs[at + ORIGIN + 1] = axes.y;
  springs[at + TIP] = pose.tables.boneLengths[bone] * axes.a;
  springs[at + TIP + 1] = pose.tables.boneLengths[bone] * axes.c;
}

/**
 * Fills `update`, `force` and `limit`, and spends the spring's time.
 * @param {Pose} pose @param {Constraint} constraint @param {number} block @param {boolean} moves
 */
function planUpdate({ values, springs, clock, placement, forces }, constraint, block, moves) {
  const at = constraint.spring * SPRING;
  const seconds = constraint.step;
  const elapsed = Math.max(clock - springs[at + CLOCK], 0);
  limit[0] = constraint.limit * elapsed * Math.abs(placement[2]);
  limit[1] = constraint.limit * elapsed * Math.abs(placement[3]);
  force[0] = values[block + WIND] * forces[0] + values[block + GRAVITY] * forces[2];
  force[1] = values[block + WIND] * forces[1] + values[block + GRAVITY] * forces[3];
  update.seconds = seconds;
  update.strength = values[block + STRENGTH];
  update.perForce = seconds * (1 / values[block + MASS]);
  // Damping is stated for a sixtieth of a second.
  update.retained = 60 * seconds === 1 ? values[block + DAMPING] : values[block + DAMPING] ** (60 * seconds);
  update.behindBefore = Math.max(0, 1 - springs[at + UNSPENT] / seconds);
  springs[at + UNSPENT] += elapsed;
  // Subtracting, not dividing: on a whole number of steps, rounding must fall as in runtimes.
  for (update.count = 0; moves && springs[at + UNSPENT] >= seconds; update.count++)
    springs[at + UNSPENT] -= seconds;
  update.behind = Math.max(0, 1 - springs[at + UNSPENT] / seconds);
}

/** One step of one way of giving, under `update.force`. @param {Float64Array} springs @param {number} at */
function step(springs, at) {
  springs[at + VELOCITY] += (update.force - springs[at + OFFSET] * update.strength) * update.perForce;
  springs[at + OFFSET] += springs[at + VELOCITY] * update.seconds;
  springs[at + VELOCITY] *= update.retained;
}

/** @param {Pose} pose @param {Constraint} constraint @param {number} block @param {number} axis 0 or 1. */
function slide({ values, springs, placement, tables }, constraint, block, axis) {
  const at = constraint.spring * SPRING + SLIDE + 3 * axis;
  const anchor = constraint.spring * SPRING + ANCHOR + axis;
  const position = axis === 0 ? axes.x : axes.y;
  const leftBehind = (springs[anchor] - position) * values[block + INERTIA];
  const start = springs[at + OFFSET] + Math.max(-limit[axis], Math.min(limit[axis], leftBehind));
  springs[anchor] = position;
  springs[at + OFFSET] = start;
  update.force = tables.referenceScale * force[axis] * placement[2 + axis];
  for (let taken = 0; taken < update.count; taken++) step(springs, at);
  if (update.count > 0) springs[at + LAG] = springs[at + OFFSET] - start;
  const shown = (springs[at + OFFSET] - springs[at + LAG] * update.behind) * values[block + MIX];
  if (axis === 0) axes.x += shown * constraint.x;
  else axes.y += shown * constraint.y;
}

/**
 * Advances a spring's turn and stretch.
 * @param {Pose} pose @param {Constraint} constraint @param {number} block
 */
function swing({ values, springs, tables }, constraint, block) {
  const at = constraint.spring * SPRING;
  const swung = at + TURN;
  const stretch = at + STRETCH;
  const turns = constraint.rotate > 0 || constraint.shearX > 0;
  const stretches = constraint.scaleX > 0;
  const length = tables.boneLengths[constraint.source];
  const restAngle = Math.atan2(axes.c, axes.a);
  const share = (constraint.rotate + constraint.shearX) * values[block + MIX];
  const dragX = Math.max(-limit[0], Math.min(limit[0], springs[at + ORIGIN] - axes.x));
  const dragY = Math.max(-limit[1], Math.min(limit[1], springs[at + ORIGIN + 1] - axes.y));
  let reach = length * Math.sqrt(axes.a * axes.a + axes.c * axes.c);
  turn.angle = restAngle;
  // Inertia keeps the tip where it was while the origin moves.
  if (turns) {
    const lag = springs[swung + LAG] * update.behindBefore;
    const angle =
      Math.atan2(dragY + springs[at + TIP + 1], dragX + springs[at + TIP]) -
      restAngle -
      (springs[swung + OFFSET] - lag) * share;
    springs[swung + OFFSET] +=
      (angle - Math.ceil(angle / (2 * PI) - 0.5) * (2 * PI)) * values[block + INERTIA];
    turn.angle += (springs[swung + OFFSET] - lag) * share;
  } else reach -= springs[stretch + LAG] * update.behindBefore;
  turn.resolve();
  if (stretches && reach > 0)
    springs[stretch + OFFSET] += ((dragX * turn.cos + dragY * turn.sin) * values[block + INERTIA]) / reach;
  if (update.count === 0) return;

  const turnStart = springs[swung + OFFSET];
  const stretchStart = springs[stretch + OFFSET];
  for (let taken = 0; taken < update.count; taken++) {
    if (turns && taken > 0) {
      turn.angle = springs[swung + OFFSET] * share + restAngle;
      turn.resolve();
    }
    update.force = force[0] * turn.cos + force[1] * turn.sin;
    if (stretches) step(springs, stretch);
    update.force = (force[1] * turn.cos - force[0] * turn.sin) * (length / tables.referenceScale);
    if (turns) step(springs, swung);
  }
  springs[swung + LAG] = springs[swung + OFFSET] - turnStart;
  springs[stretch + LAG] = springs[stretch + OFFSET] - stretchStart;
}

/** Turns and stretches the bone. @param {Pose} pose @param {Constraint} constraint @param {number} block */
function showSwing({ values, springs }, constraint, block) {
  const swung = constraint.spring * SPRING + TURN;
  const stretch = constraint.spring * SPRING + STRETCH;
  const angle = (springs[swung + OFFSET] - springs[swung + LAG] * update.behind) * values[block + MIX];
  if (constraint.rotate > 0) {
    turn.angle = angle * constraint.rotate;
    axes.rotate();
  }
  // Shear turns only the x axis.
  if (constraint.shearX > 0) {
    const { b, d } = axes;
    turn.angle = angle * constraint.shearX;
    axes.rotate();
    axes.b = b;
    axes.d = d;
  }
  if (!(constraint.scaleX > 0)) return;
  const along =
    1 +
    (springs[stretch + OFFSET] - springs[stretch + LAG] * update.behind) *
      values[block + MIX] *
      constraint.scaleX;
  const size = Math.abs(along);
  let across = constraint.scaleYMode === ScaleY.UNIFORM ? along : 1;
  // Below 0.7 a line takes over, so that a bone squashed flat is four times as wide, not infinite.
  if (constraint.scaleYMode === ScaleY.VOLUME) across = size >= 0.7 ? 1 / size : 4 - 3.67347 * size;
  axes.a *= along;
  axes.c *= along;
  axes.b *= across;
  axes.d *= across;
}
