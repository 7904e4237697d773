// A rig as a Phaser 4 container.
import Phaser from "phaser";
import { RigBatch } from "./phaser-batch.js";
import { Figure, TexturePool, warnOfLargePages, warnOnce } from "./shared.js";

/** @import { Assets } from "../load.js" */
/** @import { PlayOptions } from "../rig.js" */
/** @import { Context, Matrix, Texture } from "./phaser-batch.js" */
/** @import { RigOptions } from "./shared.js" */
/** @typedef {Phaser.Renderer.WebGL.WebGLRenderer} Renderer */

const { Container, GetCalcMatrix } = Phaser.GameObjects;
/** For the methods that Phaser's declarations leave out. @type {any} */
const inherited = Container.prototype;

/** A texture belongs to one game's context. @type {WeakMap<Renderer, TexturePool<Texture>>} */
const pools = new WeakMap();

/** @param {Renderer} renderer */
function poolOf(renderer) {
  const { LINEAR, NEAREST, CLAMP_TO_EDGE: EDGE, RGBA } = renderer.gl;
  const filter = /** @type {any} */ (renderer.config).antialias ? LINEAR : NEAREST;
  const pool =
    pools.get(renderer) ??
    new TexturePool(
      (image, premultiplied) => {
        const size = /** @type {const} */ ([image.naturalWidth, image.naturalHeight]);
        // Premultiply on upload if need be; do not force the size; do not flip.
        const upload = /** @type {const} */ ([!premultiplied, false, false]);
        return renderer.createTexture2D(0, filter, filter, EDGE, EDGE, RGBA, image, ...size, ...upload);
      },
      (texture) => renderer.deleteTexture(texture),
    );
  pools.set(renderer, pool);
  return pool;
}

/**
 * Its origin is the skeleton's, a unit is a pixel, and the rig stands upright. Children go in front.
 * It adds itself to the scene and plays with it; after `setActive(false)`, call `update` yourself.
 */
export class PhaserRig extends Container {
  #figure;
  #batch;

  /** @param {Phaser.Scene} scene @param {Assets} assets @param {RigOptions} [options] */
  constructor(scene, assets, options = {}) {
    super(scene);
    // A headless game has no renderer, and its rigs still play.
    const renderer =
      scene.sys.renderer instanceof Phaser.Renderer.WebGL.WebGLRenderer ? scene.sys.renderer : null;
    this.#figure = new Figure(assets, renderer && poolOf(renderer), options);
    this.#batch = renderer && RigBatch.of(renderer);
    /** Tracks, skins, events, bones and the rest. A change made here shows after the next `update`. */
    this.rig = this.#figure.rig;
    if (renderer) warnOfLargePages(assets, renderer.getMaxTextureSize());
    else if (scene.sys.renderer) warnOnce("Phaser's canvas renderer cannot draw a rig; use Phaser.WEBGL");
    this.addToDisplayList();
  }

  /** As `Rig.play`. @param {string} name @param {PlayOptions} [options] */
  play(name, options) {
    this.rig.play(name, options);
    this.#figure.refresh();
  }

  /**
   * Advances the rig and shows its pose.
   * @param {number} dt Seconds.
   * @param {number} [fromGroup] A group with `runChildUpdate` passes a time and a delta. That call is ignored.
   */
  update(dt, fromGroup) {
    if (this.#figure.disposed || fromGroup !== undefined) return;
    this.rig.advance(dt);
    this.#figure.refresh();
  }

  /** The box round the rig and its children, in the world. @param {Phaser.Geom.Rectangle} [output] */
  getBounds(output = new Phaser.Geom.Rectangle()) {
    const [left, bottom, right, top] = this.#figure.measure();
    const matrix = this.getWorldTransformMatrix();
    const corners = [left, right].flatMap((x) => [bottom, top].map((y) => matrix.transformPoint(x, -y)));
    const own = Phaser.Geom.Rectangle.FromPoints(/** @type {Phaser.Math.Vector2[]} */ (corners));
    const children = super.getBounds(output);
    return Phaser.Geom.Rectangle.Union(own, children.isEmpty() ? own : children, output);
  }

  // The rest is for Phaser to call.

  addedToScene() {
    this.addToUpdateList();
  }

  removedFromScene() {
    this.removeFromUpdateList();
  }

  /** @protected @param {number} _time @param {number} milliseconds */
  preUpdate(_time, milliseconds) {
    this.update(milliseconds / 1000);
  }

  /** @protected */
  preDestroy() {
    super.preDestroy();
    this.#figure.dispose();
  }

  /**
   * Called with no `this`.
   * @protected
   * @param {Renderer} renderer @param {PhaserRig} rig @param {Context} context @param {Matrix} [parent]
   */
  renderWebGL(renderer, rig, context, parent) {
    const camera = /** @type {Phaser.Cameras.Scene2D.Camera} */ (context.camera);
    const { calc } = GetCalcMatrix(rig, camera, parent, !context.useCanvas);
    rig.#batch?.add(context, rig.#figure, calc, rig);
    inherited.renderWebGL(renderer, rig, context, parent);
  }
}
