// Cutting triangles to a clip. What shows is split into trapezoids with level tops and bottoms, which
// treats every outline alike: convex, concave, crossing itself or inverted.
import { clipOutline } from "./clips.js";
import { withRoom } from "./room.js";

/** @import { Pose } from "../pose/pose.js" */

/** An inverse clip is the hole in a square that reaches this far, in skeleton units. */
const FAR = 1e9;
/** Edges that cross within this many units of a level meet on it: nearer, and it is only rounding. */
const TOUCH = 1e-6;
/** Numbers in an edge: its lowest y, its highest, x at the lowest, and x gained for a unit of y. */
const EDGE = 4;
/** Numbers in a piece: its lowest y, its highest, and where its left and right edges are in `edges`. */
const PIECE = 4;
/** Numbers in `polygon`: four cuts can each add half as many corners again, if rounding makes it concave. */
const POLYGON = 4 * 16;

export class Clipper {
  /** x, y, u, v of each corner of the triangle to cut. */
  triangle = new Float64Array(12);
  /** The same for the convex polygon that `cut` left of it. */
  polygon = new Float64Array(POLYGON);
  pieceCount = 0;
  #spare = new Float64Array(POLYGON);
  /** a, b, c: what is kept has ax + by + c >= 0. */
  #side = new Float64Array(3);
  #outline = new Float64Array(0);
  #edges = new Float64Array(0);
  #pieces = new Float64Array(0);
  /** The edges that span a band, left to right, and the x of each in its middle. */
  #spanning = new Int32Array(0);
  #middles = new Float64Array(0);
  /** By edge: the last piece that had it on the left. */
  #lastPiece = new Int32Array(0);

  /** Takes up the clip that `slot` shows. @param {Pose} pose @param {number} slot */
  start(pose, slot) {
    const { vertexCount, inverse } = pose.model.attachments[pose.attachments[slot]];
    const room = (vertexCount + 2) * EDGE;
    this.#outline = withRoom(this.#outline, room);
    this.#edges = withRoom(this.#edges, room);
    this.#spanning = withRoom(this.#spanning, room);
    this.#middles = withRoom(this.#middles, room);
    this.#lastPiece = withRoom(this.#lastPiece, room).fill(-1);
    const xy = this.#outline;
    const edges = this.#edges;
    const end = clipOutline(pose, slot, xy) * 2;
    let size = 0;
    for (let i = 0, j = end - 2; i < end; j = i, i += 2) {
      if (xy[i + 1] === xy[j + 1]) continue;
      const low = xy[i + 1] < xy[j + 1] ? i : j;
      edges[size++] = xy[low + 1];
      edges[size++] = xy[i + j - low + 1];
      edges[size++] = xy[low];
      edges[size++] = (xy[i] - xy[j]) / (xy[i + 1] - xy[j + 1]);
    }
    for (let side = -1; inverse && side < 2; side += 2) {
      edges[size++] = -FAR;
      edges[size++] = FAR;
      edges[size++] = side * FAR;
      edges[size++] = 0;
    }
    this.#sweep(size);
  }

  /** Goes up through the bands in which no edge starts, ends or crosses another. @param {number} size */
  #sweep(size) {
    const edges = this.#edges;
    const spanning = this.#spanning;
    const middles = this.#middles;
    this.pieceCount = 0;
    for (let low = -Infinity, high = Infinity; ; ) {
      for (let e = 0; e < size; e += EDGE) {
        const level = edges[e] > low ? edges[e] : edges[e + 1];
        if (level > low && level < high) high = level;
      }
      if (high === Infinity) return;
      let count = 0;
      for (let e = 0; e < size; e += EDGE) {
        if (edges[e] > low || edges[e + 1] <= low) continue;
        const x = edges[e + 2] + ((low + high) / 2 - edges[e]) * edges[e + 3];
        let i = count++;
        for (; i > 0 && middles[i - 1] > x; i--) {
          middles[i] = middles[i - 1];
          spanning[i] = spanning[i - 1];
        }
        middles[i] = x;
        spanning[i] = e;
      }
      let crossed = false;
      for (let i = 1; i < count && !crossed; i++) {
        const closing = edges[spanning[i - 1] + 3] - edges[spanning[i] + 3];
        const y = (low + high) / 2 + (middles[i] - middles[i - 1]) / closing;
        crossed = y > low + TOUCH && y < high - TOUCH;
        if (crossed) high = y;
      }
      if (crossed) continue;
      this.#pieces = withRoom(this.#pieces, (this.pieceCount + count) * PIECE);
      const pieces = this.#pieces;
      for (let i = 1; i < count; i += 2) {
        const left = spanning[i - 1];
        let at = this.#lastPiece[left];
        // The piece below grows if it lies between the same edges.
        if (at < 0 || pieces[at + 1] !== low || pieces[at + 3] !== spanning[i]) {
          at = this.#lastPiece[left] = this.pieceCount++ * PIECE;
          pieces[at] = low;
          pieces[at + 2] = left;
          pieces[at + 3] = spanning[i];
        }
        pieces[at + 1] = high;
      }
      low = high;
      high = Infinity;
    }
  }

  /**
   * Puts in `polygon` the part of `triangle` that is in one piece.
   * @param {number} piece
   * @returns {number} How many corners it has.
   */
  cut(piece) {
    const { triangle, polygon } = this;
    const pieces = this.#pieces;
    const low = pieces[piece * PIECE];
    const high = pieces[piece * PIECE + 1];
    if (triangle[1] <= low && triangle[5] <= low && triangle[9] <= low) return 0;
    if (triangle[1] >= high && triangle[5] >= high && triangle[9] >= high) return 0;
    const edges = this.#edges;
    const side = this.#side;
    const spare = this.#spare;
    let size = 12;
    for (let far = 0; far < 2 && size; far++) {
      const sign = 1 - 2 * far;
      const e = pieces[piece * PIECE + 2 + far] | 0;
      side[0] = sign;
      side[1] = -sign * edges[e + 3];
      side[2] = sign * (edges[e] * edges[e + 3] - edges[e + 2]);
      size = keep(side, far ? polygon : triangle, size, spare);
      side[0] = 0;
      side[1] = sign;
      side[2] = far ? high : -low;
      size = keep(side, spare, size, polygon);
    }
    return size >> 2;
  }
}

/**
 * Copies the part of a polygon that is on the kept side of a line. Sizes count numbers, four a corner.
 * @param {Float64Array} side @param {Float64Array} from @param {number} size @param {Float64Array} to
 */
function keep(side, from, size, to) {
  let kept = 0;
  for (let i = 0, j = size - 4; i < size; j = i, i += 4) {
    const before = side[0] * from[j] + side[1] * from[j + 1] + side[2];
    const depth = side[0] * from[i] + side[1] * from[i + 1] + side[2];
    if (before * depth < 0) {
      const along = before / (before - depth);
      for (let k = 0; k < 4; k++) to[kept++] = from[j + k] + (from[i + k] - from[j + k]) * along;
    }
    if (depth >= 0) for (let k = 0; k < 4; k++) to[kept++] = from[i + k];
  }
  return kept;
}
