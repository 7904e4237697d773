// One build, drawn by the web player at any moment of an animation.
import { fit } from "../../web/js/fit.js";
import { RigPlayer } from "../../web/js/player.js";
import { make, toast } from "./dom.js";

/** @import { Assets } from "../../web/js/load.js" */
/** @import { Box } from "../../web/js/model/model.js" */

/**
 * The world `box` that exactly fills a pane of `width` by `height` CSS pixels. The origin is at `x`, `y`.
 * @typedef {{box: Box, width: number, height: number, x: number, y: number, scale: number}} View
 */

const HAS_WEBGL = document.createElement("canvas").getContext("webgl2") !== null;
/** Seconds. It keeps a moment of a loop on the right side of the seam, and of a stepped key. */
const NUDGE = 1e-6;

export class Figure {
  element = make("div", { className: "figure" });
  #elapsed = Number.NaN;
  #leadIn = 0;
  #duration = 0;
  /** @type {View | null} */
  #view = null;

  /** @param {Assets} assets */
  constructor(assets) {
    this.assets = assets;
    this.element.style.position = "absolute";
    const report = (/** @type {{message: string}} */ { message }) => toast(message);
    this.player = new RigPlayer(this.element, assets, { mode: HAS_WEBGL ? "canvas" : "dom", report });
  }

  /**
   * An animation that it lacks shows as the setup pose.
   * @param {string | null} animation @param {string | null} skin @param {number} leadIn Seconds of looping.
   */
  cue(animation, skin, leadIn) {
    const clip = this.assets.animations.find(({ name }) => name === animation);
    this.player.setSkin(skin);
    if (clip) this.player.play(clip.name, { loop: leadIn > 0, mix: 0 });
    else this.player.stop({ mix: 0 });
    this.#duration = clip?.duration ?? 0;
    this.#leadIn = this.#duration && Math.ceil(leadIn / this.#duration - NUDGE) * this.#duration;
    this.#elapsed = Number.NaN;
  }

  /** A paused frame is always worked out afresh. @param {number} time @param {View} view @param {boolean} isPlaying */
  draw(time, view, isPlaying) {
    const end = this.#leadIn ? this.#duration - NUDGE : Infinity;
    const elapsed = this.#leadIn + Math.min(time + NUDGE, end);
    if (isPlaying && elapsed > this.#elapsed) this.player.advance(elapsed - this.#elapsed);
    else if (elapsed !== this.#elapsed) this.player.seek(elapsed);
    this.#elapsed = elapsed;
    if (view !== this.#view) {
      this.#view = view;
      fit(this.element, view.box, view.width, view.height);
      this.player.renderer.view = view.box;
      this.player.renderer.syncPixelRatio();
    }
    this.player.draw();
  }

  dispose() {
    this.player.dispose();
    this.element.remove();
  }
}
