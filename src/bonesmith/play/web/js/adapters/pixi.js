// A rig as a PixiJS 8 container.
import * as PIXI from "pixi.js";
import { RunField } from "../draw/geometry.js";
import { BlendMode } from "../model/layout.js";
import { NAME, Piece, RigBatcher } from "./pixi-batch.js";
import { Figure, TexturePool, warnOfLargePages, warnOnce } from "./shared.js";

/** @import { Assets } from "../load.js" */
/** @import { PlayOptions } from "../rig.js" */
/** @import { RigOptions } from "./shared.js" */

/** By `BlendMode`. @type {PIXI.BLEND_MODES[]} */
const BLEND_NAMES = ["normal", "add", "multiply", "screen"];

const textures = new TexturePool(
  (resource, premultiplied) => {
    const alphaMode = premultiplied ? "premultiplied-alpha" : "premultiply-alpha-on-upload";
    return new PIXI.Texture({ source: new PIXI.ImageSource({ resource, alphaMode }) });
  },
  (texture) => texture.destroy(true),
);

/** Its origin is the skeleton's, a unit is a pixel, and the rig stands upright. Children go in front. */
export class PixiRig extends PIXI.ViewContainer {
  /** @readonly */
  renderPipeId = NAME;
  batched = true;
  allowChildren = true;
  #figure;
  #ticker;
  /** @type {Piece[]} */
  #pieces = [];
  /** How many of the pieces are in PixiJS's batches. */
  #placed = 0;
  /** @type {PIXI.Renderer | null} */
  #checked = null;

  /**
   * @param {Assets} assets
   * @param {RigOptions & {ticker?: PIXI.Ticker | null}} [options] `ticker` drives the rig, and is
   *   `Ticker.shared` by default. With null, call `update` yourself.
   */
  constructor(assets, { ticker = PIXI.Ticker.shared, ...options } = {}) {
    super({});
    this.#figure = new Figure(assets, textures, options);
    /** Tracks, skins, events, bones and the rest. A change made here shows after the next `update`. */
    this.rig = this.#figure.rig;
    this.#ticker = ticker?.add(this.#tick, this);
  }

  /** As `Rig.play`. @param {string} name @param {PlayOptions} [options] */
  play(name, options) {
    this.rig.play(name, options);
    this.#show();
  }

  /** Advances the rig and shows its pose. @param {number} dt Seconds. */
  update(dt) {
    if (this.destroyed) return;
    this.rig.advance(dt);
    this.#show();
  }

  /** The textures go with the last rig that uses them. @param {PIXI.DestroyOptions} [options] */
  destroy(options) {
    if (this.destroyed) return;
    this.#ticker?.remove(this.#tick, this);
    super.destroy(options);
    this.#figure.dispose();
  }

  /** @param {PIXI.Ticker} ticker */
  #tick(ticker) {
    this.update(ticker.deltaMS / 1000);
  }

  #show() {
    if (this.destroyed) return;
    this.#figure.refresh();
    this.onViewUpdate();
  }

  /** @protected */
  updateBounds() {
    const box = this.#figure.measure();
    this._bounds.set(box[0], -box[3], box[2], -box[1]);
  }

  /**
   * PixiJS calls this as it builds its batches.
   * @param {PIXI.InstructionSet} instructions @param {PIXI.Renderer} renderer @param {PIXI.RenderLayer} layer
   */
  collectRenderablesSimple(instructions, renderer, layer) {
    if (this.#checked !== renderer) this.#meet(renderer);
    super.collectRenderablesSimple(instructions, renderer, layer);
  }

  /** @param {PIXI.Renderer} renderer */
  #meet(renderer) {
    this.#checked = renderer;
    // A renderer that was made before this module was imported has not heard of the pipe.
    /** @type {any} */ (renderer.renderPipes)[NAME] ??= new PixiRig.#Pipe(renderer);
    const { assets } = this.#figure;
    const { gl, gpu } = /** @type {Partial<PIXI.WebGLRenderer> & {gpu?: PIXI.GPU}} */ (renderer);
    const limit = gl ? gl.getParameter(gl.MAX_TEXTURE_SIZE) : gpu?.device.limits.maxTextureDimension2D;
    if (limit) warnOfLargePages(assets, limit);
    else warnOnce("PixiJS's canvas renderer cannot draw a rig; use WebGL or WebGPU");
    const multiplied = assets.model.slots.find((slot) => slot.blend === BlendMode.MULTIPLY);
    if (multiplied && renderer.background.alpha < 1) {
      warnOnce(`PixiJS draws multiply slot "${multiplied.name}" black where the canvas is transparent`);
    }
  }

  /** A normal slot takes the container's blend mode. @param {Piece} piece */
  #blendOf(piece) {
    const blend = piece.read(RunField.BLEND);
    return blend === BlendMode.NORMAL ? this.groupBlendMode : BLEND_NAMES[blend];
  }

  /** @param {Piece} piece */
  #textureOf(piece) {
    return this.#figure.textures[piece.read(RunField.PAGE)];
  }

  /** How a renderer puts rigs into its batches. It is inside the class to reach the private fields. */
  static #Pipe = class {
    static extension = {
      type: [PIXI.ExtensionType.WebGLPipes, PIXI.ExtensionType.WebGPUPipes, PIXI.ExtensionType.CanvasPipes],
      name: NAME,
    };

    /** @param {PIXI.Renderer} renderer */
    constructor(renderer) {
      this.renderer = renderer;
      this.draws = renderer.type !== PIXI.RendererType.CANVAS;
    }

    /** @param {PixiRig} rig @param {PIXI.InstructionSet} instructions */
    addRenderable(rig, instructions) {
      if (!this.draws) return;
      rig.#placed = rig.#figure.geometry.runCount;
      for (let run = 0; run < rig.#placed; run++) {
        rig.#pieces[run] ??= new Piece(rig, rig.#figure, run);
        const piece = rig.#pieces[run];
        if (!piece.fits()) piece.grow();
        piece.texture = rig.#textureOf(piece);
        piece.blendMode = rig.#blendOf(piece);
        piece.roundPixels = this.renderer._roundPixels | rig._roundPixels;
        this.renderer.renderPipes.batch.addToBatch(piece, instructions);
      }
    }

    /** @param {PixiRig} rig @returns {boolean} Whether the batches must be rebuilt. */
    validateRenderable(rig) {
      if (!this.draws || rig.destroyed) return false;
      if (rig.#placed !== rig.#figure.geometry.runCount) return true;
      for (let run = 0; run < rig.#placed; run++) {
        const piece = rig.#pieces[run];
        if (!piece.fits() || piece.blendMode !== rig.#blendOf(piece)) return true;
        if (piece.texture !== rig.#textureOf(piece)) return true;
      }
      return false;
    }

    /** @param {PixiRig} rig */
    updateRenderable(rig) {
      for (let run = 0; run < rig.#placed; run++) rig.#pieces[run]._batcher.rewrite(rig.#pieces[run]);
    }

    destroy() {}
  };

  static {
    PIXI.extensions.add(PixiRig.#Pipe, RigBatcher);
  }
}
