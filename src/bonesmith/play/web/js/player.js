// A rig that draws itself into an element.
import { CanvasRenderer } from "./draw/canvas.js";
import { DomRenderer } from "./draw/dom.js";
import { Rig } from "./rig.js";

/** @import { Assets } from "./load.js" */
/** @import { Box } from "./model/model.js" */

/** @typedef {{code: string, slot?: string | null, message: string}} Limit Something that a mode cannot show. */

/**
 * @typedef {object} PlayerOptions
 * @property {"dom" | "canvas"} [mode] Elements placed by CSS (the default), or WebGL.
 * @property {string | string[] | null} [skin]
 * @property {Box} [view] Nothing outside it need be drawn.
 * @property {(limit: Limit) => void} [report] Told of each limit once. By default, the console is.
 */

/** The element's top left corner is the rig's origin, and one CSS pixel is one unit. Scale it with CSS. */
export class RigPlayer extends Rig {
  /** @param {HTMLElement} element @param {Assets} assets @param {PlayerOptions} [options] */
  constructor(element, assets, { mode = "dom", skin, view, report = warn } = {}) {
    if (mode !== "dom" && mode !== "canvas") throw new Error(`mode "${mode}" is not "dom" or "canvas"`);
    super(assets, { skin });
    /** What this mode has so far been unable to show. @type {Limit[]} */
    this.limits = [];
    const Renderer = mode === "dom" ? DomRenderer : CanvasRenderer;
    /** @type {{view?: Box | null, syncPixelRatio(): void, draw(pose: any): void, dispose(): void}} */
    this.renderer = new Renderer(element, assets, {
      view,
      report: (/** @type {Limit} */ limit) => {
        this.limits.push(limit);
        report(limit);
      },
    });
    this.draw();
  }

  /** Shows the pose as it stands. */
  draw() {
    this.renderer.draw(this.pose);
  }

  /** `advance`, then `draw`. @param {number} seconds */
  frame(seconds) {
    this.advance(seconds);
    this.draw();
  }

  dispose() {
    this.renderer.dispose();
    super.dispose();
  }
}

/** @param {Limit} limit */
function warn({ code, message }) {
  console.warn(`bonesmith ${code}: ${message}`);
}
