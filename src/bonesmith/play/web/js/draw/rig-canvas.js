// Many rigs on one canvas: for crowds, where a canvas for each would cost more than the drawing.
import { Geometry } from "./geometry.js";
import { Painter } from "./painter.js";
import { PixelRatio } from "./pixel-ratio.js";

/** @import { Assets } from "../load.js" */
/** @import { Model } from "../model/model.js" */
/** @import { Pose } from "../pose/pose.js" */
/** @import { Report, Texture } from "./painter.js" */

/**
 * @typedef {object} PlacedRig
 * @property {{pose: Pose}} rig A `Rig`. One may be placed several times.
 * @property {number} [x] Where its origin is, in CSS px from the canvas's left.
 * @property {number} [y] The same from the canvas's top.
 * @property {number} [scale] CSS px in a unit; 1 by default.
 * @property {boolean} [flipX] Mirrors it about its origin.
 */

/** It has a WebGL context of its own, of which a page may have about 16. */
export class RigCanvas {
  #canvas = document.createElement("canvas");
  #geometry = new Geometry();
  #frame = Float32Array.of(0, 0, -1, 1);
  /** @type {Texture[]} */
  #textures = [];
  /** `firstPage` is in `#textures`. @type {Map<Model, {firstPage: number, images: HTMLImageElement[]}>} */
  #pages = new Map();
  #painter;
  #ratio;
  #resizes;

  /**
   * Throws if the browser has no WebGL 2.
   * @param {HTMLElement} element Gets a transparent canvas that fills it, so it needs a size of its own.
   * @param {Assets | Assets[]} assets Those of every rig that will be drawn.
   * @param {{report?: Report}} [options] `report` is told what cannot be shown; by default, the console is.
   */
  constructor(element, assets, { report = ({ message }) => console.warn(message) } = {}) {
    if (element.localName === "canvas")
      throw new TypeError("RigCanvas makes its own canvas: give it a <div>");
    const canvas = this.#canvas;
    this.#painter = new Painter(canvas, () => this.#resize());
    for (const each of [assets].flat()) {
      this.#pages.set(each.model, { firstPage: this.#textures.length, images: each.images });
      this.#textures.push(...this.#painter.hold(each, report));
    }
    // Containment keeps its number of pixels from changing its size on the page.
    canvas.style.cssText = "display:block;width:100%;height:100%;contain:size;aspect-ratio:auto";
    element.append(canvas);
    this.#ratio = new PixelRatio(element, () => this.#resize());
    this.#resizes = new ResizeObserver(() => this.#resize());
    this.#resizes.observe(canvas);
    this.#resize();
  }

  /** Replaces the picture with these rigs as they are posed now, back to front. @param {PlacedRig[]} rigs */
  draw(rigs) {
    const geometry = this.#geometry;
    geometry.clear();
    for (let i = 0; i < rigs.length; i++) {
      const { pose } = rigs[i].rig;
      const pages = this.#pages.get(pose.model);
      if (!pages) throw new Error(`the assets of rig ${i} were not given to this RigCanvas`);
      const first = geometry.vertexCount;
      geometry.add(pose, pages.firstPage, pages.images);
      place(geometry, first, rigs[i]);
    }
    this.#paint();
  }

  /** Takes up a new CSS scale or device pixel ratio now, rather than in a moment. */
  syncPixelRatio() {
    this.#ratio.sync();
  }

  dispose() {
    this.#resizes.disconnect();
    this.#ratio.dispose();
    this.#painter.dispose();
    this.#canvas.remove();
  }

  #resize() {
    const canvas = this.#canvas;
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth || !clientHeight) return;
    const scale = Math.min(
      this.#ratio.value,
      this.#painter.longestSide / Math.max(clientWidth, clientHeight),
    );
    canvas.width = Math.max(Math.round(clientWidth * scale), 1);
    canvas.height = Math.max(Math.round(clientHeight * scale), 1);
    this.#frame[0] = 2 / clientWidth;
    this.#frame[1] = -2 / clientHeight;
    this.#paint();
  }

  #paint() {
    const painter = this.#painter;
    const { gl } = painter;
    if (gl.isContextLost()) return;
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    painter.paint(this.#geometry, this.#textures, this.#frame);
    painter.finish(width, height);
  }
}

/**
 * Takes the vertices from `first` on from skeleton units to CSS px, y down.
 * @param {Geometry} geometry @param {number} first @param {PlacedRig} placed
 */
function place({ positions, vertexCount }, first, { x = 0, y = 0, scale = 1, flipX }) {
  const across = flipX ? -scale : scale;
  for (let i = first * 2; i < vertexCount * 2; i += 2) {
    positions[i] = x + positions[i] * across;
    positions[i + 1] = y - positions[i + 1] * scale;
  }
}
