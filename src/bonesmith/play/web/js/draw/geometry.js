// Poses as clipped, tinted triangles, for any renderer. No DOM and no GL.
import { BLOCK, BlendMode } from "../model/layout.js";
import { Clipper } from "./clipper.js";
import { findClips } from "./clips.js";
import { withRoom } from "./room.js";

/** @import { Attachment, Picture } from "../model/model.js" */
/** @import { Pose } from "../pose/pose.js" */

/** @typedef {{width: number, height: number}} Sized */

/** Numbers in a row of `Geometry.runs`. */
export const RUN = 6;
export const RunField = /** @type {const} */ ({
  PAGE: 0,
  BLEND: 1,
  FIRST_INDEX: 2,
  INDEX_COUNT: 3,
  FIRST_VERTEX: 4,
  VERTEX_COUNT: 5,
});

// Scratch space, which no call leaves anything in.
const clipper = new Clipper();
let clipOf = new Int32Array(0);

/**
 * The arrays are reused, and hold stale numbers past the counts. One that runs out of room is replaced by a
 * longer one, so read the fields again after each `update`.
 *
 * A premultiplied texel `t` is drawn as `t * light + (t.a - t) * dark`, with tints as fractions of 255 and
 * dark's alpha as 0. Triangles come in either winding.
 */
export class Geometry {
  /** x, y of each vertex: skeleton units, y up. */
  positions = new Float32Array(0);
  /** u, v of each vertex: fractions of its page, v down. */
  uvs = new Float32Array(0);
  /** Red, green, blue, alpha of each vertex: the slot's colour times the attachment's, premultiplied. */
  light = new Uint8Array(0);
  /** Red, green, blue, 0 of each vertex: the slot's dark colour or black, times light's alpha. */
  dark = new Uint8Array(0);
  /** Three a triangle, back to front. They count from vertex 0, not from the run's first. */
  indices = new Uint32Array(0);
  /**
   * `RUN` numbers (see `RunField`) for each stretch of slots with one page and one `BlendMode`, back to
   * front. A run's indices and vertices follow those of the run before. A multiply slot is a run by itself.
   */
  runs = new Int32Array(0);
  vertexCount = 0;
  indexCount = 0;
  runCount = 0;
  /** `light` and `dark`, a vertex at a time. */
  #lightWords = new Int32Array(0);
  #darkWords = new Int32Array(0);

  /** Replaces the triangles with those of `pose`. @param {Pose} pose @param {Sized[]} [images] As in `add`. */
  update(pose, images) {
    this.clear();
    this.add(pose, 0, images);
  }

  clear() {
    this.vertexCount = this.indexCount = this.runCount = 0;
  }

  /**
   * Adds `pose` in front of what is there.
   * @param {Pose} pose
   * @param {number} firstPage Added to its page numbers, to tell the pages of several models apart.
   * @param {Sized[]} [images] By page. Without them, UVs stay in pixels on a page of no declared size.
   */
  add(pose, firstPage, images) {
    const { model, order, pictures, values } = pose;
    clipOf = withRoom(clipOf, order.length);
    findClips(pose, clipOf);
    let clip = -1;
    for (let place = 0; place < order.length; place++) {
      const slot = order[place];
      if (pictures[slot] < 0 || !(values[(model.bones.length + slot) * BLOCK + 3] > 0)) continue;
      const attachment = model.attachments[pose.attachments[slot]];
      const picture = model.pictures[pictures[slot]];
      const { vertexCount, indexCount } = this;
      if (clipOf[slot] < 0) this.#copy(pose, slot, attachment, picture);
      else {
        if (clip !== clipOf[slot]) clipper.start(pose, clipOf[slot]);
        clip = clipOf[slot];
        this.#cut(pose, slot, attachment, picture);
      }
      if (this.vertexCount === vertexCount) continue;
      this.#tint(pose, slot, attachment, vertexCount);
      const { width, height } = model.pages[picture.page];
      if (images && !width) this.#divideUvs(vertexCount * 2, images[picture.page].width);
      if (images && !height) this.#divideUvs(vertexCount * 2 + 1, images[picture.page].height);
      this.#extendRuns(firstPage + picture.page, model.slots[slot].blend, indexCount, vertexCount);
    }
  }

  /** @param {number} vertices @param {number} corners How many more of each are coming. */
  #reserve(vertices, corners) {
    if (this.indexCount + corners > this.indices.length) {
      this.indices = withRoom(this.indices, this.indexCount + corners);
    }
    if (this.vertexCount + vertices <= this.#lightWords.length) return;
    this.#lightWords = withRoom(this.#lightWords, this.vertexCount + vertices);
    const room = this.#lightWords.length;
    this.#darkWords = resized(this.#darkWords, new Int32Array(room));
    this.positions = resized(this.positions, new Float32Array(room * 2));
    this.uvs = resized(this.uvs, new Float32Array(room * 2));
    this.light = new Uint8Array(this.#lightWords.buffer);
    this.dark = new Uint8Array(this.#darkWords.buffer);
  }

  /** @param {Pose} pose @param {number} slot @param {Attachment} attachment @param {Picture} picture */
  #copy({ model, vertices }, slot, { vertexCount, firstCorner, cornerCount }, { firstUv }) {
    this.#reserve(vertexCount, cornerCount);
    const { positions, uvs, indices, vertexCount: base, indexCount } = this;
    const { uvs: pageUvs, triangles } = model;
    const first = model.slots[slot].firstVertex * 2;
    for (let i = 0, to = base * 2; i < vertexCount * 2; i++, to++) {
      positions[to] = vertices[first + i];
      uvs[to] = pageUvs[firstUv + i];
    }
    for (let i = 0; i < cornerCount; i++) indices[indexCount + i] = base + triangles[firstCorner + i];
    this.vertexCount += vertexCount;
    this.indexCount += cornerCount;
  }

  /** @param {Pose} pose @param {number} slot @param {Attachment} attachment @param {Picture} picture */
  #cut({ model, vertices }, slot, { firstCorner, cornerCount }, { firstUv }) {
    const { triangle, polygon, pieceCount } = clipper;
    const first = model.slots[slot].firstVertex * 2;
    for (let corner = firstCorner; corner < firstCorner + cornerCount; ) {
      for (let i = 0; i < 12; i += 4) {
        const at = model.triangles[corner++] * 2;
        triangle[i] = vertices[first + at];
        triangle[i + 1] = vertices[first + at + 1];
        triangle[i + 2] = model.uvs[firstUv + at];
        triangle[i + 3] = model.uvs[firstUv + at + 1];
      }
      for (let piece = 0; piece < pieceCount; piece++) {
        const count = clipper.cut(piece);
        if (count > 2) this.#fan(polygon, count);
      }
    }
  }

  /** @param {Float64Array} polygon x, y, u, v of each corner. @param {number} count */
  #fan(polygon, count) {
    this.#reserve(count, 3 * (count - 2));
    const { positions, uvs, indices, vertexCount: base } = this;
    for (let i = 0; i < count; i++) {
      const to = (base + i) * 2;
      positions[to] = polygon[4 * i];
      positions[to + 1] = polygon[4 * i + 1];
      uvs[to] = polygon[4 * i + 2];
      uvs[to + 1] = polygon[4 * i + 3];
      if (i < 2) continue;
      indices[this.indexCount++] = base;
      indices[this.indexCount++] = base + i - 1;
      indices[this.indexCount++] = base + i;
    }
    this.vertexCount += count;
  }

  /** @param {number} first Every second number from this one on. @param {number} side */
  #divideUvs(first, side) {
    for (let i = first; i < this.vertexCount * 2; i += 2) this.uvs[i] /= side;
  }

  /**
   * Colours the vertices from `first` on.
   * @param {Pose} pose @param {number} slot @param {Attachment} attachment @param {number} first
   */
  #tint({ model, values }, slot, { color }, first) {
    const { light, dark, vertexCount } = this;
    const block = (model.bones.length + slot) * BLOCK;
    const alpha = 255 * Math.min(values[block + 3] * color[3], 1);
    const darkAlpha = model.slots[slot].hasDark ? alpha : 0;
    for (let i = 0; i < 3; i++) {
      light[4 * first + i] = Math.min(Math.max(values[block + i] * color[i], 0), 1) * alpha + 0.5;
      dark[4 * first + i] = Math.min(Math.max(values[block + 4 + i], 0), 1) * darkAlpha + 0.5;
    }
    light[4 * first + 3] = alpha + 0.5;
    const lightWords = this.#lightWords;
    const darkWords = this.#darkWords;
    for (let i = first + 1; i < vertexCount; i++) {
      lightWords[i] = lightWords[first];
      darkWords[i] = darkWords[first];
    }
  }

  /** @param {number} page @param {number} blend @param {number} firstIndex @param {number} firstVertex */
  #extendRuns(page, blend, firstIndex, firstVertex) {
    let { runs } = this;
    let at = (this.runCount - 1) * RUN;
    const joins = at >= 0 && runs[at + RunField.PAGE] === page && runs[at + RunField.BLEND] === blend;
    // Multiplying on a transparent canvas takes two passes, which must both end before the next slot's.
    if (!joins || blend === BlendMode.MULTIPLY) {
      at = this.runCount++ * RUN;
      runs = this.runs = withRoom(runs, at + RUN);
      runs[at + RunField.PAGE] = page;
      runs[at + RunField.BLEND] = blend;
      runs[at + RunField.FIRST_INDEX] = firstIndex;
      runs[at + RunField.FIRST_VERTEX] = firstVertex;
    }
    runs[at + RunField.INDEX_COUNT] = this.indexCount - runs[at + RunField.FIRST_INDEX];
    runs[at + RunField.VERTEX_COUNT] = this.vertexCount - runs[at + RunField.FIRST_VERTEX];
  }
}

/** @template {Float32Array | Int32Array} T @param {T} old @param {T} larger @returns {T} */
function resized(old, larger) {
  larger.set(old);
  return larger;
}
