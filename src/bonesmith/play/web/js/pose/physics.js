// Physics constraints: damped springs that make a bone trail its animated place.
// Springs advance in fixed steps, and what is shown is interpolated back by the unspent time, so the motion
// hardly depends on the display's rate.
import { editWorld } from "./bones.js";
import { ScaleY } from "./ik.js";
import { Affine, PI, turn, Vector } from "./maths.js";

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

/** One update of one spring: `count` steps of `seconds`, each keeping `retained` of the velocity. */
class Update {
  count = NaN;
  seconds = NaN;
  retained = NaN;
  perForce = NaN;
  strength = NaN;
  /** The part of a step by which what is shown trails the springs: in the last update, and in this. */
  behindBefore = NaN;
  behind = NaN;
}

const update = new Update();
const axes = new Affine();
/** Wind and gravity together. */
const force = new Vector();
/** How far the bone's own movement may count, in world units. */
const limit = new Vector();

/** One way in which a spring can give. `lag` is how far the last update's steps moved it. */
class Axis {
  offset = NaN;
  velocity = NaN;
  lag = NaN;
  force = NaN;

  rest() {
    this.offset = this.velocity = this.lag = 0;
  }

  step() {
    this.velocity += (this.force - this.offset * update.strength) * update.perForce;
    this.offset += this.velocity * update.seconds;
    this.velocity *= update.retained;
  }

  /** Takes all of the update's steps under a steady force. */
  run() {
    const start = this.offset;
    for (let step = 0; step < update.count; step++) this.step();
    if (update.count > 0) this.lag = this.offset - start;
  }
}

/** What one physics constraint of one instance remembers. */
export class Spring {
  started = false;
  clock = NaN;
  /** Seconds that did not make a whole step. */
  unspent = NaN;
  x = new Axis();
  y = new Axis();
  turn = new Axis();
  stretch = new Axis();
  /** In the last update: the bone's animated origin, its shown origin, and its tip from there. */
  anchor = new Vector();
  origin = new Vector();
  tip = new Vector();
}

/** Puts one spring at rest. @param {Pose} pose @param {number} index */
export function resetSpring(pose, index) {
  const spring = pose.springs[index];
  spring.started = false;
  spring.clock = pose.clock;
  spring.unspent = 0;
  spring.x.rest();
  spring.y.rest();
  spring.turn.rest();
  spring.stretch.rest();
}

/** Puts every spring at rest. @param {Pose} pose */
export function resetPhysics(pose) {
  // Rounding in the clock decides where steps fall, so a replay must start it afresh too.
  pose.clock = 0;
  for (let index = 0; index < pose.springs.length; index++) resetSpring(pose, index);
}

/**
 * Makes the springs react as if the rig had been carried by dx, dy world units.
 * @param {Pose} pose @param {number} dx @param {number} dy
 */
export function shiftSprings({ springs }, dx, dy) {
  for (let index = 0; index < springs.length; index++) {
    const { anchor, origin } = springs[index];
    anchor.x -= dx;
    anchor.y -= dy;
    origin.x -= dx;
    origin.y -= dy;
  }
}

/** @param {Pose} pose @param {Constraint} constraint @param {number} block Where its values start. */
export function solvePhysics(pose, constraint, block) {
  if (pose.values[block + MIX] === 0) return;
  const bone = constraint.source;
  const spring = pose.springs[constraint.spring];
  editWorld(pose, bone);
  axes.load(pose.world, bone);
  if (spring.started) {
    const slides = constraint.x > 0 || constraint.y > 0;
    const swings = constraint.rotate > 0 || constraint.shearX > 0 || constraint.scaleX > 0;
    planUpdate(pose, constraint, block, slides || swings);
    if (slides) slide(pose, constraint, block);
    if (swings) {
      swing(pose, constraint, block);
      showSwing(pose, constraint, block);
    }
  } else {
    spring.started = true;
    spring.anchor.x = axes.x;
    spring.anchor.y = axes.y;
    spring.unspent += Math.max(pose.clock - spring.clock, 0);
  }
  spring.clock = pose.clock;
  if (!axes.isFinite()) {
    resetSpring(pose, constraint.spring);
    return;
  }
  axes.store(pose.world, bone);
  spring.origin.x = axes.x;
  spring.origin.y = axes.y;
  spring.tip.x = pose.tables.boneLengths[bone] * axes.a;
  spring.tip.y = pose.tables.boneLengths[bone] * axes.c;
}

/**
 * Fills `update`, `force` and `limit`, and spends the spring's time.
 * @param {Pose} pose @param {Constraint} constraint @param {number} block @param {boolean} moves
 */
function planUpdate({ values, springs, clock, placement, forces }, constraint, block, moves) {
  const spring = springs[constraint.spring];
  const seconds = constraint.step;
  const elapsed = Math.max(clock - spring.clock, 0);
  limit.x = constraint.limit * elapsed * Math.abs(placement[2]);
  limit.y = constraint.limit * elapsed * Math.abs(placement[3]);
  force.x = values[block + WIND] * forces[0] + values[block + GRAVITY] * forces[2];
  force.y = values[block + WIND] * forces[1] + values[block + GRAVITY] * forces[3];
  update.seconds = seconds;
  update.strength = values[block + STRENGTH];
  update.perForce = seconds * (1 / values[block + MASS]);
  // Damping is stated for a sixtieth of a second.
  update.retained = 60 * seconds === 1 ? values[block + DAMPING] : values[block + DAMPING] ** (60 * seconds);
  update.behindBefore = Math.max(0, 1 - spring.unspent / seconds);
  spring.unspent += elapsed;
  // Subtracting, not dividing: on a whole number of steps, rounding must fall as in runtimes.
  for (update.count = 0; moves && spring.unspent >= seconds; update.count++) spring.unspent -= seconds;
  update.behind = Math.max(0, 1 - spring.unspent / seconds);
}

/** @param {Pose} pose @param {Constraint} constraint @param {number} block */
function slide({ values, springs, placement, model }, constraint, block) {
  const { x, y, anchor } = springs[constraint.spring];
  if (constraint.x > 0) {
    x.offset += Math.max(-limit.x, Math.min(limit.x, (anchor.x - axes.x) * values[block + INERTIA]));
    x.force = model.referenceScale * force.x * placement[2];
    x.run();
    anchor.x = axes.x;
    axes.x += (x.offset - x.lag * update.behind) * values[block + MIX] * constraint.x;
  }
  if (constraint.y > 0) {
    y.offset += Math.max(-limit.y, Math.min(limit.y, (anchor.y - axes.y) * values[block + INERTIA]));
    y.force = model.referenceScale * force.y * placement[3];
    y.run();
    anchor.y = axes.y;
    axes.y += (y.offset - y.lag * update.behind) * values[block + MIX] * constraint.y;
  }
}

/** Advances a spring's turn and stretch. @param {Pose} pose @param {Constraint} constraint @param {number} block */
function swing({ values, springs, tables, model }, constraint, block) {
  const { turn: swung, stretch, origin, tip } = springs[constraint.spring];
  const turns = constraint.rotate > 0 || constraint.shearX > 0;
  const stretches = constraint.scaleX > 0;
  const length = tables.boneLengths[constraint.source];
  const restAngle = Math.atan2(axes.c, axes.a);
  const share = (constraint.rotate + constraint.shearX) * values[block + MIX];
  const dragX = Math.max(-limit.x, Math.min(limit.x, origin.x - axes.x));
  const dragY = Math.max(-limit.y, Math.min(limit.y, origin.y - axes.y));
  let reach = length * Math.sqrt(axes.a * axes.a + axes.c * axes.c);
  turn.angle = restAngle;
  // Inertia keeps the tip where it was while the origin moves.
  if (turns) {
    const lag = swung.lag * update.behindBefore;
    const angle = Math.atan2(dragY + tip.y, dragX + tip.x) - restAngle - (swung.offset - lag) * share;
    swung.offset += (angle - Math.ceil(angle / (2 * PI) - 0.5) * (2 * PI)) * values[block + INERTIA];
    turn.angle += (swung.offset - lag) * share;
  } else reach -= stretch.lag * update.behindBefore;
  turn.resolve();
  if (stretches && reach > 0)
    stretch.offset += ((dragX * turn.cos + dragY * turn.sin) * values[block + INERTIA]) / reach;
  if (update.count === 0) return;

  const turnStart = swung.offset;
  const stretchStart = stretch.offset;
  for (let step = 0; step < update.count; step++) {
    if (turns && step > 0) {
      turn.angle = swung.offset * share + restAngle;
      turn.resolve();
    }
    stretch.force = force.x * turn.cos + force.y * turn.sin;
    swung.force = (force.y * turn.cos - force.x * turn.sin) * (length / model.referenceScale);
    if (stretches) stretch.step();
    if (turns) swung.step();
  }
  swung.lag = swung.offset - turnStart;
  stretch.lag = stretch.offset - stretchStart;
}

/** Turns and stretches the bone. @param {Pose} pose @param {Constraint} constraint @param {number} block */
function showSwing({ values, springs }, constraint, block) {
  const { turn: swung, stretch } = springs[constraint.spring];
  const angle = (swung.offset - swung.lag * update.behind) * values[block + MIX];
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
  const along = 1 + (stretch.offset - stretch.lag * update.behind) * values[block + MIX] * constraint.scaleX;
  const size = Math.abs(along);
  let across = constraint.scaleYMode === ScaleY.UNIFORM ? along : 1;
  // Below 0.7 a line takes over, so that a bone squashed flat is four times as wide, not infinite.
  if (constraint.scaleYMode === ScaleY.VOLUME) across = size >= 0.7 ? 1 / size : 4 - 3.67347 * size;
  axes.a *= along;
  axes.c *= along;
  axes.b *= across;
  axes.d *= across;
}
