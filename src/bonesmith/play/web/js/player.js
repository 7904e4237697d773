// A rig that draws itself into an element, in either mode.
import { CanvasRenderer } from "./draw/canvas.js";
import { DomRenderer } from "./draw/dom.js";
import { DrawnRig, isDomMode } from "./drawn-rig.js";

/** @import { PlayerOptions } from "./drawn-rig.js" */
/** @import { Assets } from "./load.js" */

/** The element's top left corner is the rig's origin, and one CSS pixel is one unit. Scale it with CSS. */
export class RigPlayer extends DrawnRig {
  /** @param {HTMLElement} element @param {Assets} assets @param {PlayerOptions} [options] */
  constructor(element, assets, options = {}) {
    super(isDomMode(options.mode ?? "dom") ? DomRenderer : CanvasRenderer, element, assets, options);
  }
}
