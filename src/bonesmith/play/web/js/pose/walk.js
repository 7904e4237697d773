// A walk along a path attachment, a chain of Bezier curves, in world space.
import { turn } from "./maths.js";
import { addPulls } from "./skinning.js";

/** @import { Attachment } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */
/** @import { Weights } from "./tables.js" */

// Runtimes measure a curve by this many chords, and pace along it by that many.
const MEASURING_CHORDS = 4;
const PACING_CHORDS = 10;
/** So near a curve's start, its first handle gives the heading. */
const AT_START = 1e-3;

/** The current curve: its first knot's x and y, then those of its other controls, from that knot. */
const controls = new Float64Array(8);
/** The distance at the end of each chord of the current curve. */
const paces = new Float64Array(PACING_CHORDS);

/** Call `start`; then, for each stop, set `distance` and call `locate`. Open paths are walked one way. */
export class Walk {
  distance = NaN;
  length = NaN;
  /** The stop, and the path's direction there, not of unit length. */
  x = NaN;
  y = NaN;
  towardX = NaN;
  towardY = NaN;

  /** How far through a curve or chord. */
  #along = NaN;
  #curve = 0;
  #chord = 0;
  #loadedCurve = 0;
  #curveCount = 0;
  #pointCount = 0;
  #closed = false;
  #even = false;
  #points = new Float64Array();
  /** The distance at the end of each curve. */
  #ends = new Float64Array();

  /** @param {Pose} pose @param {number} slot @param {Attachment} path What the slot shows. */
  start(pose, slot, path) {
    this.#points = pose.tables.pathPoints;
    this.#ends = pose.tables.pathEnds;
    this.#closed = path.closed;
    this.#even = path.constantSpeed;
    this.#pointCount = path.vertexCount;
    this.#curveCount = ((path.vertexCount / 3) | 0) - (path.closed ? 0 : 1);
    for (let index = 0; index < 2 * path.vertexCount; index++) this.#points[index] = 0;
    addPulls(pose, slot, /** @type {Weights} */ (pose.tables.weights[pose.attachments[slot]]), this.#points);
    this.length = 0;
    for (let curve = 0; curve < this.#curveCount; curve++) {
      if (this.#even) {
        this.#load(curve);
        measure(MEASURING_CHORDS);
        this.length += paces[MEASURING_CHORDS - 1];
      } else this.length = pose.model.lengths[path.firstLength + curve];
      this.#ends[curve] = this.length;
    }
    this.#curve = 0;
    this.#loadedCurve = -1;
  }

  locate() {
    this.#along = this.distance;
    if (this.#closed) {
      if (!(Math.abs(this.#along) < this.length)) this.#along %= this.length;
      if (this.#along < 0) this.#along += this.length;
      if (this.#curve > 0 && !(this.#along > this.#ends[this.#curve - 1])) this.#curve = 0;
      this.#chord = 0;
    } else if (this.distance < 0 || this.distance > this.length) {
      this.#runOn();
      return;
    }
    this.#curve = this.#advance(this.#ends, this.#curveCount, this.#curve);
    if (this.#loadedCurve !== this.#curve) {
      this.#load(this.#curve);
      if (this.#even) measure(PACING_CHORDS);
      this.#loadedCurve = this.#curve;
      this.#chord = 0;
    }
    if (this.#even) {
      this.#along *= paces[PACING_CHORDS - 1];
      this.#chord = this.#advance(paces, PACING_CHORDS, this.#chord);
      this.#along = (this.#chord + this.#along) / PACING_CHORDS;
    }
    if (Number.isNaN(this.#along)) this.#along = 0; // On a curve of no length.
    this.#stopOnCurve();
  }

  /** Points come as handle, knot, handle; a closed path's last curve wraps round to its first knot.
   * @param {number} curve */
  #load(curve) {
    const points = this.#points;
    controls[0] = points[6 * curve + 2];
    controls[1] = points[6 * curve + 3];
    for (let which = 1; which < 4; which++) {
      const point = 3 * curve + 1 + which;
      const at = 2 * (point < this.#pointCount ? point : point - this.#pointCount);
      controls[2 * which] = points[at] - controls[0];
      controls[2 * which + 1] = points[at + 1] - controls[1];
    }
  }

  /**
   * Returns the piece, from `cursor` on, that holds the distance `#along`, which becomes a fraction of it.
   * @param {Float64Array} ends @param {number} count @param {number} cursor
   */
  #advance(ends, count, cursor) {
    while (cursor < count - 1 && this.#along > ends[cursor]) cursor++;
    const start = cursor > 0 ? ends[cursor - 1] : 0;
    this.#along = (this.#along - start) / (ends[cursor] - start);
    return cursor;
  }

  /** Past either end, an open path carries straight on. */
  #runOn() {
    const points = this.#points;
    const before = this.distance < 0;
    const end = before ? 2 : 6 * this.#curveCount + 2;
    const behind = before ? end : end - 2;
    const beyond = before ? this.distance : this.distance - this.length;
    this.towardX = points[behind + 2] - points[behind];
    this.towardY = points[behind + 3] - points[behind + 1];
    turn.angle = Math.atan2(this.towardY, this.towardX);
    turn.resolve();
    this.x = points[end] + beyond * turn.cos;
    this.y = points[end + 1] + beyond * turn.sin;
  }

  #stopOnCurve() {
    const along = this.#along;
    const rest = 1 - along;
    const w1 = 3 * rest * rest * along;
    const w2 = 3 * rest * along * along;
    const w3 = along * along * along;
    const x = controls[2] * w1 + controls[4] * w2 + controls[6] * w3;
    const y = controls[3] * w1 + controls[5] * w2 + controls[7] * w3;
    this.x = controls[0] + x;
    this.y = controls[1] + y;
    // The tangent runs from the same place on the quadratic through the first three controls.
    const atStart = along < AT_START;
    this.towardX = atStart ? controls[2] : x - (controls[2] * 2 * rest + controls[4] * along) * along;
    this.towardY = atStart ? controls[3] : y - (controls[3] * 2 * rest + controls[5] * along) * along;
  }
}

/** Fills `paces` for the current curve. @param {number} chords */
function measure(chords) {
  // The curve as a cubic in `along`, from its first knot.
  const x1 = 3 * controls[2];
  const y1 = 3 * controls[3];
  const x2 = 3 * controls[4] - 2 * x1;
  const y2 = 3 * controls[5] - 2 * y1;
  const x3 = controls[6] - x2 - x1;
  const y3 = controls[7] - y2 - y1;
  const stride = 1 / chords;
  let beforeX = 0;
  let beforeY = 0;
  let total = 0;
  for (let chord = 0; chord < chords; chord++) {
    const along = (chord + 1) * stride;
    const x = ((x3 * along + x2) * along + x1) * along;
    const y = ((y3 * along + y2) * along + y1) * along;
    total += Math.sqrt((x - beforeX) * (x - beforeX) + (y - beforeY) * (y - beforeY));
    paces[chord] = total;
    beforeX = x;
    beforeY = y;
  }
}
