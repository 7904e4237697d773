// Small geometry for the solver.
//
// A fraction that is passed to a call, or returned from one, is put on the heap unless the call happens to
// be inlined. So the solver's functions take only indices and objects, and fractions travel in the fields of
// these reused objects. The fields start as NaN so that engines store them as doubles from the first.
import * as layout from "../model/layout.js";

const { WORLD, RADIANS } = layout;
export const PI = RADIANS * 180;
export const DEGREES = 1 / RADIANS;
/** Below this, runtimes treat a length or a determinant as zero. */
export const EPSILON = 1e-5;

export class Vector {
  x = NaN;
  y = NaN;
}

/** An angle in hand: set `angle`, call a method, read the result. */
class Turn {
  angle = NaN;
  cos = NaN;
  sin = NaN;

  /** Finds `cos` and `sin` of an angle in radians. */
  resolve() {
    this.cos = Math.cos(this.angle);
    this.sin = Math.sin(this.angle);
  }

  /** Takes off at most one turn, as runtimes do; a partial mix shows the difference. */
  wrapDegrees() {
    if (this.angle > 180) this.angle -= 360;
    else if (this.angle <= -180) this.angle += 360;
  }

  wrapRadians() {
    if (this.angle > PI) this.angle -= 2 * PI;
    else if (this.angle < -PI) this.angle += 2 * PI;
  }
}

export const turn = new Turn();

/** A transform: the x axis (a, c), the y axis (b, d) and the origin. */
export class Affine {
  a = NaN;
  c = NaN;
  b = NaN;
  d = NaN;
  x = NaN;
  y = NaN;

  /** @param {Float64Array} world @param {number} bone */
  load(world, bone) {
    const at = bone * WORLD;
    this.a = world[at];
    this.c = world[at + 1];
    this.b = world[at + 2];
    this.d = world[at + 3];
    this.x = world[at + 4];
    this.y = world[at + 5];
    return this;
  }

  /** @param {Float64Array} world @param {number} bone */
  store(world, bone) {
    const at = bone * WORLD;
    world[at] = this.a;
    world[at + 1] = this.c;
    world[at + 2] = this.b;
    world[at + 3] = this.d;
    world[at + 4] = this.x;
    world[at + 5] = this.y;
  }

  isFinite() {
    return (this.a + this.b + this.c + this.d + this.x + this.y) * 0 === 0;
  }

  /** Whether it keeps handedness and has some area. */
  isUpright() {
    return this.a * this.d - this.b * this.c > 0;
  }

  /** Sets the axes to those seen through `outer`. Origins take no part. @param {Affine} outer */
  seeThrough(outer) {
    const { a, c, b, d } = this;
    this.a = outer.a * a + outer.b * c;
    this.c = outer.c * a + outer.d * c;
    this.b = outer.a * b + outer.b * d;
    this.d = outer.c * b + outer.d * d;
  }

  /** Sets the axes to the inverse of another's, which may be itself. @param {Affine} other */
  invert({ a, c, b, d }) {
    const factor = 1 / (a * d - b * c);
    this.a = d * factor;
    this.c = -c * factor;
    this.b = -b * factor;
    this.d = a * factor;
    return this;
  }

  /** Takes the axes from world space to the skeleton's. @param {Float64Array} placement */
  unplace(placement) {
    this.a /= placement[2];
    this.b /= placement[2];
    this.c /= placement[3];
    this.d /= placement[3];
  }

  /** Takes the axes from the skeleton's space to the world. @param {Float64Array} placement */
  place(placement) {
    this.a *= placement[2];
    this.b *= placement[2];
    this.c *= placement[3];
    this.d *= placement[3];
  }

  /** Turns both axes by `turn.angle` radians. */
  rotate() {
    turn.resolve();
    const { a, c, b, d } = this;
    const { cos, sin } = turn;
    this.a = cos * a - sin * c;
    this.c = sin * a + cos * c;
    this.b = cos * b - sin * d;
    this.d = sin * b + cos * d;
  }
}
