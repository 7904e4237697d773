// Canvas mode: one canvas for each player, painted by the WebGL context that they all share.
import { Geometry } from "./geometry.js";
import { PixelRatio } from "./pixel-ratio.js";
import { PATIENCE, sharedSheet, WASTE } from "./sheet.js";

/** @import { Assets } from "../load.js" */
/** @import { Box } from "../model/model.js" */
/** @import { Pose } from "../pose/pose.js" */
/** @import { Report } from "./painter.js" */
/** @import { Cell } from "./sheet.js" */

/** A canvas that follows a rig is made this many times the rig's size, so that it is seldom resized. */
const SLACK = 1.2;
/** Pixels that a box may reach past a whole number of them, by rounding, and not need another. */
const ROUNDING = 1e-3;
/** A vertex further out than this, in units, is taken for a fault and is not followed. */
const FAR = 1e9;

export class CanvasRenderer {
  #assets;
  #ratio;
  #sheet = sharedSheet();
  #canvas = document.createElement("canvas");
  /** @type {Cell} */
  #cell;
  /** What the canvas covers, in units: left, bottom, width, height. */
  #box = new Float64Array(4);
  /** The same for the triangles. */
  #bounds = new Float64Array(4);
  #wasteful = 0;
  #isPlaced = false;

  /**
   * Throws if the browser has no WebGL 2.
   * @param {HTMLElement} element Its top left corner is the rig's origin, and one CSS px is one unit.
   * @param {Assets} assets
   * @param {{view?: Box | null, report?: Report}} [options]
   */
  constructor(element, assets, { view = null, report } = {}) {
    /** What the canvas covers from the next `draw` on. Without one, it follows the rig. */
    this.view = view;
    this.#assets = assets;
    const canvas = this.#canvas;
    canvas.width = canvas.height = 1;
    canvas.style.cssText =
      "all:unset;position:absolute;left:0;top:0;transform-origin:0 0;pointer-events:none";
    const refresh = () => {
      this.#isPlaced = false;
      this.#show();
    };
    this.#cell = {
      geometry: new Geometry(),
      textures: this.#sheet.painter.hold(assets, report),
      frame: new Float32Array(4),
      target: /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")),
      width: 1,
      height: 1,
      x: 0,
      y: 0,
      waiting: false,
      refresh,
    };
    this.#sheet.cells.add(this.#cell);
    // A reset of the graphics card empties 2D canvases too.
    canvas.addEventListener("contextrestored", refresh);
    element.append(canvas);
    this.#ratio = new PixelRatio(element, refresh);
  }

  /** The pose is read now. Its picture is on the canvas once the running script ends. @param {Pose} pose */
  draw(pose) {
    this.#cell.geometry.update(pose, this.#assets.images);
    this.#show();
  }

  /** Takes up a new CSS scale or device pixel ratio now, rather than in a moment. */
  syncPixelRatio() {
    this.#ratio.sync();
  }

  dispose() {
    if (!this.#sheet.cells.has(this.#cell)) return;
    this.#sheet.painter.release(this.#assets);
    this.#sheet.remove(this.#cell);
    this.#ratio.dispose();
    this.#canvas.remove();
    // Safari frees a canvas's pixels late otherwise.
    this.#canvas.width = 0;
  }

  #show() {
    const sheet = this.#sheet;
    // While the context is lost, the last picture stays as it is.
    if (!sheet.cells.has(this.#cell) || sheet.painter.gl.isContextLost()) return;
    if (this.view) this.#cover(this.view);
    else this.#follow();
    if (!this.#isPlaced) this.#place();
    sheet.request(this.#cell);
  }

  /** @param {Box} view */
  #cover({ x, y, width, height }) {
    const box = this.#box;
    if (box[0] === x && box[1] === y && box[2] === width && box[3] === height) return;
    box[0] = x;
    box[1] = y;
    box[2] = width;
    box[3] = height;
    this.#isPlaced = false;
  }

  /** Moves the box when the rig leaves it, grows it if it must, and shrinks it after a long wait. */
  #follow() {
    const box = this.#box;
    const bounds = this.#bounds;
    if (!measure(this.#cell.geometry, bounds)) return;
    const isWasteful = box[2] * box[3] > WASTE * SLACK * SLACK * bounds[2] * bounds[3];
    this.#wasteful = isWasteful ? this.#wasteful + 1 : 0;
    const shrinks = this.#wasteful > PATIENCE;
    for (let axis = 0; axis < 2; axis++) {
      const low = bounds[axis];
      const size = bounds[axis + 2];
      if (!shrinks && low >= box[axis] && low + size <= box[axis] + box[axis + 2]) continue;
      if (shrinks || !(size <= box[axis + 2])) box[axis + 2] = size * SLACK;
      box[axis] = low - (box[axis + 2] - size) / 2;
      this.#isPlaced = false;
    }
  }

  /** Lays the canvas over the box, on a grid of device pixels through the rig's origin. */
  #place() {
    const box = this.#box;
    const cell = this.#cell;
    const canvas = this.#canvas;
    // Rounding outwards adds up to two pixels.
    const scale = Math.min(
      this.#ratio.value,
      (this.#sheet.painter.longestSide - 2) / Math.max(box[2], box[3]),
    );
    const left = Math.floor(box[0] * scale + ROUNDING);
    const bottom = Math.floor(box[1] * scale + ROUNDING);
    // A following canvas has the same size wherever on the grid it lands.
    const right = this.view ? (box[0] + box[2]) * scale - left : box[2] * scale + 1;
    const top = this.view ? (box[1] + box[3]) * scale - bottom : box[3] * scale + 1;
    const width = Math.max(Math.ceil(right - ROUNDING) | 0, 1);
    const height = Math.max(Math.ceil(top - ROUNDING) | 0, 1);
    if (width !== cell.width) canvas.width = cell.width = width;
    if (height !== cell.height) canvas.height = cell.height = height;
    cell.frame[0] = (2 * scale) / width;
    cell.frame[1] = (2 * scale) / height;
    cell.frame[2] = (-2 * left) / width - 1;
    cell.frame[3] = (-2 * bottom) / height - 1;
    // Not left, top, width and height, which layout would round to whole CSS px.
    canvas.style.transform = `scale(${1 / scale}) translate(${left}px,${-bottom - height}px)`;
    this.#isPlaced = true;
  }
}

/**
 * Sets `bounds` to left, bottom, width, height, and returns whether there was anything to measure.
 * @param {Geometry} geometry @param {Float64Array} bounds
 */
function measure({ positions, vertexCount }, bounds) {
  for (let axis = 0; axis < 2; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = axis; i < vertexCount * 2; i += 2) {
      const value = positions[i];
      if (value < low && value > -FAR) low = value;
      if (value > high && value < FAR) high = value;
    }
    bounds[axis] = low;
    bounds[axis + 2] = high - low;
  }
  return bounds[2] > 0 && bounds[3] > 0;
}
