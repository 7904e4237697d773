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
/** Radians beyond which taking off whole quarter turns would not be exact. */
const MOST_REDUCIBLE = 1e5;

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
    const { angle } = this;
    if (!(Math.abs(angle) < MOST_REDUCIBLE)) {
      this.cos = Math.cos(angle);
      this.sin = Math.sin(angle);
      return;
    }
    // Taylor series about the nearest quarter turn are good to 1e-15, and quicker than those two calls.
    // The quarter turn is split in two so that the first product is exact.
    const quarters = Math.floor(angle * (2 / Math.PI) + 0.5);
    const x = angle - quarters * 1.5707963267341256 - quarters * 6.077100506506192e-11;
    const x2 = x * x;
    const x4 = x2 * x2;
    const cosTail = -1 / 3628800 + x2 * (1 / 479001600) - x4 * (1 / 87178291200);
    const sinTail = -1 / 39916800 + x2 * (1 / 6227020800) - x4 * (1 / 1307674368000);
    const cos = 1 + x2 * (-1 / 2 + x2 * (1 / 24) + x4 * (-1 / 720 + x2 * (1 / 40320) + x4 * cosTail));
    const sin = x + x * x2 * (-1 / 6 + x2 * (1 / 120) + x4 * (-1 / 5040 + x2 * (1 / 362880) + x4 * sinTail));
    const sign = 1 - (quarters & 2);
    this.cos = (quarters & 1 ? -sin : cos) * sign;
    this.sin = (quarters & 1 ? cos : sin) * sign;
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
    this.rotateResolved();
  }

  /** Turns both axes by `turn.cos` and `turn.sin`. */
  rotateResolved() {
    const { a, c, b, d } = this;
    const { cos, sin } = turn;
    this.a = cos * a - sin * c;
    this.c = sin * a + cos * c;
    this.b = cos * b - sin * d;
    this.d = sin * b + cos * d;
  }
}
