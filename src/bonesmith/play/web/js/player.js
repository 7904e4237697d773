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
    super(
      isDomMode(options.mode ?? "dom") ? DomRenderer : CanvasRenderer,
      anchored(element),
      assets,
      options,
    );
  }
}

/** What is drawn is placed absolutely, so it starts from the element only if that is positioned. @param {HTMLElement} element */
function anchored(element) {
  if (!element?.style || element.localName === "canvas") {
    const given = element?.style ? "a <canvas>" : typeof element === "string" ? `"${element}"` : element;
    throw new TypeError(`RigPlayer needs an element to draw in, such as a <div>, not ${given}`);
  }
  if (getComputedStyle(element).position === "static") element.style.position = "relative";
  return element;
}
