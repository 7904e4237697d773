// A Phaser render node with two-colour tint. Neighbouring rigs share its draw calls.
import Phaser from "phaser";
import { RUN, RunField } from "../draw/geometry.js";
import { BlendMode } from "../model/layout.js";
import { BLEND_PASSES, pageSampler, tinted, VERTEX_WORDS, warnOnce } from "./shared.js";

/** @import { Figure } from "./shared.js" */
/** @typedef {Phaser.Renderer.WebGL.Wrappers.WebGLTextureWrapper} Texture */
/** @typedef {Phaser.Renderer.WebGL.DrawingContext} Context */
/** @typedef {Phaser.GameObjects.Components.TransformMatrix} Matrix */

const NAME = "BatchHandlerBonesmith";
/** Textures in a draw call: as many as every WebGL device has. */
const UNITS = 8;
const UNIT_NUMBERS = Array.from({ length: UNITS }, (_, unit) => unit);
/** In a draw call. */
const [VERTICES, INDICES] = [16384, 3 * 16384];
/** In place of a `BlendMode`: whichever one Phaser has set. */
const HOST_BLEND = -1;

const VARYINGS = `
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
varying vec2 vUv;
varying vec4 vLight;
varying vec4 vDark;
varying float vUnit;`;

const CONFIG = {
  name: NAME,
  shaderName: NAME,
  verticesPerInstance: 1,
  indicesPerInstance: INDICES / VERTICES,
  instancesPerBatch: VERTICES,
  indexBufferDynamic: true,
  vertexSource: `${VARYINGS}
uniform mat4 uProjectionMatrix;
attribute vec2 inPosition;
attribute vec2 inUv;
attribute vec4 inLight;
attribute vec4 inDark;
attribute float inAlpha;
attribute float inUnit;
void main() {
  gl_Position = uProjectionMatrix * vec4(inPosition, 1.0, 1.0);
  vUv = inUv;
  vLight = inLight * inAlpha;
  vDark = inDark * inAlpha;
  vUnit = inUnit;
}`,
  fragmentSource: `${VARYINGS}
${pageSampler(UNITS)}
void main() {
  vec4 texel = samplePage(vUv);
  gl_FragColor = ${tinted("texel")};
}`,
  vertexBufferLayout: {
    usage: "DYNAMIC_DRAW",
    layout: [
      { name: "inPosition", size: 2 },
      { name: "inUv", size: 2 },
      { name: "inLight", size: 4, type: "UNSIGNED_BYTE", normalized: true },
      { name: "inDark", size: 4, type: "UNSIGNED_BYTE", normalized: true },
      { name: "inAlpha" },
      { name: "inUnit" },
    ],
  },
};

/** The host's alpha and the texture unit, and their bits. */
const stampValues = new Float32Array(2);
const stamp = new Int32Array(stampValues.buffer);

export class RigBatch extends Phaser.Renderer.WebGL.RenderNodes.BatchHandler {
  /** By unit. Those past `#unitCount` are left over. @type {Texture[]} */
  #textures = [];
  #unitCount = 0;
  #vertexCount = 0;
  #indexCount = 0;
  #blend = HOST_BLEND;

  /** The one that `renderer` has. @param {Phaser.Renderer.WebGL.WebGLRenderer} renderer */
  static of({ renderNodes }) {
    const config = /** @type {any} */ (CONFIG);
    if (!renderNodes.hasNode(NAME)) renderNodes.addNode(NAME, new RigBatch(renderNodes, config, config));
    return /** @type {RigBatch} */ (renderNodes.getNode(NAME));
  }

  /** Phaser calls this for the index buffer's memory. */
  _generateElementIndices() {
    return new Uint16Array(INDICES).buffer;
  }

  /**
   * @param {Context} context @param {Figure<Texture>} figure @param {Matrix} matrix
   * @param {Phaser.GameObjects.Container} host Its alpha fades the rig; normal slots take its blend mode.
   */
  add(context, figure, matrix, host) {
    this.manager.setCurrentBatchNode(this, context);
    if (context.alphaStrategy !== "keep") warnOnce("a rig ignores Phaser's alpha strategy, as in a stencil");
    const { runs, runCount, indices } = figure.geometry;
    const normal = host.blendMode === Phaser.BlendModes.SKIP_CHECK ? BlendMode.NORMAL : HOST_BLEND;
    stampValues[0] = host.alpha;
    for (let row = 0; row < runCount * RUN; row += RUN) {
      const blend = runs[row + RunField.BLEND] || normal;
      // Both passes of a multiply slot must end before the next slot's begin.
      if (blend !== this.#blend || blend === BlendMode.MULTIPLY) this.run(context);
      this.#blend = blend;
      const texture = figure.textures[runs[row + RunField.PAGE]];
      const first = runs[row + RunField.FIRST_INDEX];
      const corners = runs[row + RunField.INDEX_COUNT];
      const vertices = runs[row + RunField.VERTEX_COUNT];
      const batch = /** @type {Uint16Array} */ (this.indexBuffer.viewU16);
      if (vertices <= VERTICES && corners <= INDICES) {
        this.#makeRoom(context, texture, vertices, corners);
        const shift = this.#vertexCount - runs[row + RunField.FIRST_VERTEX];
        for (let i = 0; i < corners; i++) batch[this.#indexCount + i] = indices[first + i] + shift;
        this.#indexCount += corners;
        this.#pack(figure, runs[row + RunField.FIRST_VERTEX], vertices, matrix);
        continue;
      }
      // Too long for one call, so a triangle at a time.
      for (let i = 0; i < corners; i++) {
        if (i % 3 === 0) this.#makeRoom(context, texture, 3, 3);
        batch[this.#indexCount++] = this.#vertexCount;
        this.#pack(figure, indices[first + i], 1, matrix);
      }
    }
  }

  /** @param {Context} context @param {Texture} texture @param {number} vertices @param {number} corners */
  #makeRoom(context, texture, vertices, corners) {
    let unit = 0;
    while (unit < this.#unitCount && this.#textures[unit] !== texture) unit++;
    if (unit === UNITS || this.#vertexCount + vertices > VERTICES || this.#indexCount + corners > INDICES) {
      this.run(context);
      unit = 0;
    }
    if (unit === this.#unitCount) this.#textures[this.#unitCount++] = texture;
    stampValues[1] = unit;
  }

  /** @param {Figure<Texture>} figure @param {number} first @param {number} count @param {Matrix} matrix */
  #pack(figure, first, count, matrix) {
    const { viewF32, viewU32 } = /** @type {any} */ (this.vertexBufferLayout.buffer);
    figure.pack(first, count, matrix, stamp, viewF32, viewU32, this.#vertexCount * VERTEX_WORDS);
    this.#vertexCount += count;
  }

  /** Draws what has been added. Phaser calls this before it draws anything else. @param {Context} context */
  run(context) {
    if (this.#indexCount === 0) return;
    this.onRunBegin(context);
    // There is none while the shader compiles in the background.
    const suite = this.programManager.getCurrentProgramSuite();
    if (suite) this.#draw(context, suite);
    this.#unitCount = this.#vertexCount = this.#indexCount = 0;
    this.onRunEnd(context);
  }

  /** @param {Context} context @param {any} suite */
  #draw(context, { program, vao }) {
    const { renderer } = this.manager;
    renderer.setProjectionMatrixFromDrawingContext(context);
    program.setUniform("uProjectionMatrix", renderer.projectionMatrix.val);
    program.setUniform("uPages[0]", UNIT_NUMBERS);
    this.vertexBufferLayout.buffer.update(this.#vertexCount * VERTEX_WORDS * 4);
    vao.bind();
    this.indexBuffer.update(this.#indexCount * 2);
    // A texture left over from another call may have been deleted since.
    for (let unit = this.#unitCount; unit < UNITS; unit++) this.#textures[unit] = this.#textures[0];

    // Phaser's way to change the blend mode is to clone the context, which allocates. This borrows it.
    const { blend } = /** @type {any} */ (context.state);
    const { func, equation } = blend;
    const passes = this.#blend === HOST_BLEND ? null : BLEND_PASSES[this.#blend];
    if (passes) blend.equation = /** @type {any} */ (renderer.blendModes[Phaser.BlendModes.NORMAL]).equation;
    for (let pass = 0; pass < (passes?.length ?? 1); pass++) {
      if (passes) blend.func = passes[pass];
      renderer.drawElements(
        context,
        this.#textures,
        program,
        vao,
        this.#indexCount,
        0,
        renderer.gl.TRIANGLES,
      );
    }
    blend.func = func;
    blend.equation = equation;
  }
}
