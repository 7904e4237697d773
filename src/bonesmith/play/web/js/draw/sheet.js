// The WebGL context that all players share. Those that drew in one task are painted side by side on one
// hidden canvas, and each then copies its cell, so the hand-over from WebGL is paid for once.
import { Painter } from "./painter.js";

/** @import { Geometry } from "./geometry.js" */
/** @import { Texture } from "./painter.js" */

/**
 * One player's picture.
 * @typedef {object} Cell
 * @property {Geometry} geometry
 * @property {Texture[]} textures
 * @property {Float32Array} frame As `Painter.paint` takes it.
 * @property {CanvasRenderingContext2D} target
 * @property {number} width Of the target, in pixels.
 * @property {number} height
 * @property {number} x Its bottom left corner on the sheet.
 * @property {number} y
 * @property {boolean} waiting
 * @property {() => void} refresh Asks for it to be painted again.
 */

/** The sheet's sides are multiples of this many pixels, so that it is seldom resized. */
const GRAIN = 64;
/** A canvas shrinks when it has had this many times the area needed, for `PATIENCE` pictures on end. */
export const WASTE = 3;
export const PATIENCE = 120;

/** @type {Sheet | undefined} */
let shared;

export function sharedSheet() {
  if (!shared || (!shared.cells.size && shared.painter.gl.isContextLost())) shared = new Sheet();
  return shared;
}

export class Sheet {
  /** @type {Set<Cell>} */
  cells = new Set();
  /** The first `#count` wait to be painted. It is never shortened, which would free its storage. */
  #queue = /** @type {(Cell | null)[]} */ ([]);
  #count = 0;
  #wasteful = 0;
  #canvas;

  constructor() {
    const restored = () => {
      for (const cell of this.cells) cell.refresh();
    };
    try {
      this.#canvas = new OffscreenCanvas(1, 1);
      this.painter = new Painter(this.#canvas, restored);
    } catch {
      // Safari before 17 has WebGL only on an element.
      this.#canvas = document.createElement("canvas");
      this.painter = new Painter(this.#canvas, restored);
    }
  }

  /** Paints it once the running script ends, which is before the browser next paints. @param {Cell} cell */
  request(cell) {
    if (cell.waiting) return;
    cell.waiting = true;
    if (!this.#count) queueMicrotask(this.#flush);
    this.#queue[this.#count++] = cell;
  }

  /** @param {Cell} cell */
  remove(cell) {
    this.cells.delete(cell);
    cell.waiting = false;
    if (!this.cells.size) this.#canvas.width = this.#canvas.height = 1;
  }

  #flush = () => {
    const queue = /** @type {Cell[]} */ (this.#queue);
    let count = 0;
    for (let i = 0; i < this.#count; i++) {
      if (queue[i].waiting) queue[count++] = queue[i];
    }
    for (let i = 0; i < count; i++) queue[i].waiting = false;
    this.#count = 0;
    for (let first = 0; first < count && !this.painter.gl.isContextLost(); ) {
      first = this.#fill(queue, first, count);
    }
    this.#queue.fill(null);
  };

  /**
   * Shows as many cells as fit on the sheet, in rows, and returns the index of the first that did not.
   * @param {Cell[]} cells @param {number} first @param {number} count
   */
  #fill(cells, first, count) {
    const { longestSide } = this.painter;
    let end = first;
    let width = 0;
    let height = 0;
    for (let x = 0, y = 0; end < count; end++) {
      const cell = cells[end];
      if (x + cell.width > longestSide) {
        x = 0;
        y = height;
      }
      if (y + cell.height > longestSide && end > first) break;
      cell.x = x;
      cell.y = y;
      x += cell.width;
      width = Math.max(width, x);
      height = Math.max(height, y + cell.height);
    }
    this.#makeRoom(width, height);
    this.#paint(cells, first, end);
    this.painter.finish(width, height);
    this.#copy(cells, first, end);
    return end;
  }

  /** @param {number} width @param {number} height */
  #makeRoom(width, height) {
    const canvas = this.#canvas;
    const wide = Math.ceil(width / GRAIN) * GRAIN;
    const high = Math.ceil(height / GRAIN) * GRAIN;
    this.#wasteful = canvas.width * canvas.height > WASTE * wide * high ? this.#wasteful + 1 : 0;
    const shrinks = this.#wasteful > PATIENCE;
    if (shrinks || wide > canvas.width) canvas.width = wide;
    if (shrinks || high > canvas.height) canvas.height = high;
  }

  /** @param {Cell[]} cells @param {number} first @param {number} end */
  #paint(cells, first, end) {
    const { painter } = this;
    const { gl } = painter;
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (let i = first; i < end; i++) {
      const { x, y, width, height, geometry, textures, frame } = cells[i];
      gl.viewport(x, y, width, height);
      painter.paint(geometry, textures, frame);
    }
  }

  /** @param {Cell[]} cells @param {number} first @param {number} end */
  #copy(cells, first, end) {
    const canvas = this.#canvas;
    // Drawing from the canvas itself would take a snapshot of all of it for each cell.
    const picture = "transferToImageBitmap" in canvas ? canvas.transferToImageBitmap() : canvas;
    const top = picture.height;
    for (let i = first; i < end; i++) {
      const { x, y, width, height, target } = cells[i];
      target.clearRect(0, 0, width, height);
      target.drawImage(picture, x, top - y - height, width, height, 0, 0, width, height);
    }
    if ("close" in picture) picture.close();
  }
}
