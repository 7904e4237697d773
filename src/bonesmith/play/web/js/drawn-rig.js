// A rig with a renderer. It names none, so that a page need only download the one that it uses.
import { Rig } from "./rig.js";

/** @import { Assets } from "./load.js" */
/** @import { Box } from "./model/model.js" */

/** @typedef {{code: string, slot?: string | null, message: string}} Limit Something that a mode cannot show. */
/** @typedef {{view?: Box | null, syncPixelRatio(): void, draw(pose: any): void, dispose(): void}} Renderer */

/**
 * @typedef {object} PlayerOptions
 * @property {"dom" | "canvas"} [mode] Elements placed by CSS (the default), or WebGL.
 * @property {string | string[] | null} [skin]
 * @property {Box} [view] Nothing outside it need be drawn.
 * @property {(limit: Limit) => void} [report] Told of each limit once. By default, the console is.
 */

export class DrawnRig extends Rig {
  /**
   * @param {new (element: HTMLElement, assets: Assets, options: any) => Renderer} Renderer
   * @param {HTMLElement} element @param {Assets} assets @param {PlayerOptions} [options]
   */
  constructor(Renderer, element, assets, { skin, view, report = warn } = {}) {
    super(assets, { skin });
    /** What this mode has so far been unable to show. @type {Limit[]} */
    this.limits = [];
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
    // A listener may have disposed of it.
    if (!this.disposed) this.draw();
  }

  dispose() {
    if (!this.disposed) this.renderer.dispose();
    super.dispose();
  }
}

/** Throws for a mode that does not exist. @param {string} mode */
export function isDomMode(mode) {
  if (mode !== "dom" && mode !== "canvas") throw new Error(`mode "${mode}" is not "dom" or "canvas"`);
  return mode === "dom";
}

/** @param {Limit} limit */
function warn({ code, message }) {
  console.warn(`bonesmith ${code}: ${message}`);
}
