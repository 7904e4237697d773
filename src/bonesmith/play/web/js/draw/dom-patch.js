// Small canvases that each show one slot. The shared WebGL context paints them: canvas 2D would leave
// seams between triangles.
import { Pose } from "../pose/pose.js";
import { Geometry } from "./geometry.js";
import { sharedSheet, WASTE } from "./sheet.js";

/** @import { Assets } from "../load.js" */
/** @import { Report } from "./painter.js" */
/** @import { Cell, Sheet } from "./sheet.js" */

/** A canvas's sides are multiples of this many pixels, so that it is seldom resized. */
const GRAIN = 32;

/** One renderer's share of the WebGL context. */
export class Patches {
  /** @type {Cell[]} */
  #cells = [];
  #assets;
  #refresh;

  /**
   * Null if the browser has no WebGL 2.
   * @param {Assets} assets
   * @param {Report} [report]
   * @param {() => void} [refresh] Called when every canvas must be painted again.
   */
  static open(assets, report, refresh = () => {}) {
    let sheet;
    try {
      sheet = sharedSheet();
    } catch {
      return null;
    }
    return new Patches(sheet, assets, report, refresh);
  }

  /** @param {Sheet} sheet @param {Assets} assets @param {Report | undefined} report @param {() => void} refresh */
  constructor(sheet, assets, report, refresh) {
    this.sheet = sheet;
    this.textures = this.sheet.painter.hold(assets, report);
    /** A pose that shows nothing, but for a moment in `isolate`. */
    this.solo = new Pose(assets.model);
    this.#assets = assets;
    this.#refresh = refresh;
  }

  /** A new canvas, with no pixels yet. */
  add() {
    const canvas = Object.assign(document.createElement("canvas"), { width: 0, height: 0 });
    const refresh = this.#refresh;
    // A reset of the graphics card empties 2D canvases too.
    canvas.addEventListener("contextrestored", refresh);
    /** @type {Cell} */
    const cell = {
      geometry: new Geometry(),
      textures: this.textures,
      frame: new Float32Array(4),
      target: /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")),
      width: 0,
      height: 0,
      x: 0,
      y: 0,
      waiting: false,
      refresh,
    };
    this.#cells.push(cell);
    this.sheet.cells.add(cell);
    return cell;
  }

  /**
   * Fills `geometry` with one slot's triangles, from `solo`'s values and vertices.
   * @param {Geometry} geometry @param {number} slot @param {number} attachment @param {number} picture
   */
  isolate(geometry, slot, attachment, picture) {
    const { solo } = this;
    solo.attachments[slot] = attachment;
    solo.pictures[slot] = picture;
    geometry.update(solo, this.#assets.images);
    solo.attachments[slot] = solo.pictures[slot] = -1;
  }

  /** Has the cell painted before the browser next paints. Returns whether it was resized. @param {Cell} cell */
  show(cell) {
    const { canvas } = cell.target;
    const wide = Math.ceil(cell.width / GRAIN) * GRAIN;
    const high = Math.ceil(cell.height / GRAIN) * GRAIN;
    // Growing along one side keeps the other, or a part that turns would be resized all the time.
    let width = Math.max(wide, canvas.width);
    let height = Math.max(high, canvas.height);
    if (width * height > WASTE * wide * high) {
      width = wide;
      height = high;
    }
    const isResized = width !== canvas.width || height !== canvas.height;
    if (width !== canvas.width) canvas.width = width;
    if (height !== canvas.height) canvas.height = height;
    cell.target.clearRect(0, 0, width, height);
    this.sheet.request(cell);
    return isResized;
  }

  dispose() {
    this.sheet.painter.release(this.#assets);
    for (const cell of this.#cells) {
      this.sheet.remove(cell);
      // Safari frees a canvas's pixels late otherwise.
      cell.target.canvas.width = 0;
    }
  }
}
