// A PixiJS batcher with two-colour tint, for WebGL and WebGPU. Neighbouring rigs share its draw calls.
import * as PIXI from "pixi.js";
import { RUN, RunField } from "../draw/geometry.js";
import { tinted, VERTEX_WORDS } from "./shared.js";

/** @import { Figure } from "./shared.js" */

/** Of the batcher and of the render pipe. */
export const NAME = "bonesmith";

/** Room left in a piece that has outgrown its place, so that a moving clip seldom does so again. */
const HEADROOM = 1.5;

const stamp = new Int32Array(2);

/**
 * A run of a rig's triangles, as an element of a batch. PixiJS must rebuild all its batches to resize an
 * element, so a piece never shrinks, and fills what it does not need with empty triangles.
 */
export class Piece {
  batcherName = NAME;
  topology = /** @type {const} */ ("triangle-list");
  packAsQuad = false;
  texture = PIXI.Texture.EMPTY;
  /** @type {PIXI.BLEND_MODES} */
  blendMode = "normal";
  roundPixels = 0;
  attributeSize = 0;
  indexSize = 0;
  // PixiJS sets these.
  _textureId = 0;
  _attributeStart = 0;
  _indexStart = 0;
  _batcher = /** @type {RigBatcher} */ (/** @type {unknown} */ (null));
  _batch = /** @type {PIXI.Batch} */ (/** @type {unknown} */ (null));

  /** @param {PIXI.Container} host @param {Figure<PIXI.Texture>} figure @param {number} run */
  constructor(host, figure, run) {
    this.host = host;
    this.figure = figure;
    this.row = run * RUN;
  }

  /** @param {number} field A `RunField`. */
  read(field) {
    return this.figure.geometry.runs[this.row + field];
  }

  fits() {
    return (
      this.read(RunField.VERTEX_COUNT) <= this.attributeSize &&
      this.read(RunField.INDEX_COUNT) <= this.indexSize
    );
  }

  grow() {
    const room = this.indexSize ? HEADROOM : 1;
    this.attributeSize = Math.max(this.attributeSize, Math.ceil(this.read(RunField.VERTEX_COUNT) * room));
    // PixiJS chooses 16-bit indices by their number, so there must be no fewer of them than of vertices.
    const corners = Math.max(this.read(RunField.INDEX_COUNT) * room, this.attributeSize, this.indexSize);
    this.indexSize = 3 * Math.ceil(corners / 3);
  }
}

export class RigBatcher extends PIXI.Batcher {
  static extension = { type: [PIXI.ExtensionType.Batcher], name: NAME };
  name = NAME;
  vertexSize = VERTEX_WORDS;
  geometry = batchGeometry();
  shader = shaderFor(this.maxTextures);

  /** Writes a piece again, in the place that it has. @param {Piece} piece */
  rewrite(piece) {
    this.updateElement(piece);
    if (this.packIndex(piece, this.indexBuffer, piece._indexStart, piece._attributeStart / VERTEX_WORDS)) {
      // By itself, PixiJS sends indices only after a rebuild.
      this.geometry.indexBuffer.update(this.indexBuffer.byteLength);
    }
  }

  /**
   * @param {any} piece @param {Float32Array} floats @param {Uint32Array} words
   * @param {number} at @param {number} textureId
   */
  packAttributes(piece, floats, words, at, textureId) {
    const { host, figure } = piece;
    stamp[0] = host.groupColorAlpha;
    stamp[1] = (textureId << 16) | piece.roundPixels;
    const first = piece.read(RunField.FIRST_VERTEX);
    figure.pack(first, piece.read(RunField.VERTEX_COUNT), host.groupTransform, stamp, floats, words, at);
  }

  /**
   * @param {any} piece @param {Uint16Array | Uint32Array} batch @param {number} at @param {number} base
   * @returns {boolean} Whether any index changed.
   */
  packIndex(piece, batch, at, base) {
    const { indices } = piece.figure.geometry;
    const first = piece.read(RunField.FIRST_INDEX);
    const count = piece.read(RunField.INDEX_COUNT);
    const shift = base - piece.read(RunField.FIRST_VERTEX);
    let changed = false;
    for (let i = 0; i < piece.indexSize; i++) {
      const index = i < count ? indices[first + i] + shift : base;
      changed ||= batch[at + i] !== index;
      batch[at + i] = index;
    }
    return changed;
  }

  packQuadAttributes() {
    throw new Error("a rig's pieces are never quads");
  }
}

function batchGeometry() {
  const { VERTEX, INDEX, COPY_DST } = PIXI.BufferUsage;
  const buffer = new PIXI.Buffer({ data: new Float32Array(1), usage: VERTEX | COPY_DST, shrinkToFit: false });
  /** @param {PIXI.VertexFormat} format @param {number} word */
  const at = (format, word) => ({ buffer, format, stride: VERTEX_WORDS * 4, offset: word * 4 });
  return new PIXI.Geometry({
    attributes: {
      aPosition: at("float32x2", 0),
      aUV: at("float32x2", 2),
      aLight: at("unorm8x4", 4),
      aDark: at("unorm8x4", 5),
      aColor: at("unorm8x4", 6),
      aTextureIdAndRound: at("uint16x2", 7),
    },
    indexBuffer: new PIXI.Buffer({ data: new Uint32Array(1), usage: INDEX | COPY_DST, shrinkToFit: false }),
  });
}

const PASS_TINTS = "vLight = aLight;\nvDark = aDark;";
const TINT_GL = {
  name: NAME,
  vertex: { header: "in vec4 aLight;\nin vec4 aDark;\nout vec4 vLight;\nout vec4 vDark;", main: PASS_TINTS },
  fragment: { header: "in vec4 vLight;\nin vec4 vDark;", main: `outColor = ${tinted("outColor")};` },
};
const TINT_GPU = {
  name: NAME,
  vertex: {
    header: "@in aLight: vec4<f32>;\n@in aDark: vec4<f32>;\n@out vLight: vec4<f32>;\n@out vDark: vec4<f32>;",
    main: PASS_TINTS,
  },
  fragment: { header: "@in vLight: vec4<f32>;\n@in vDark: vec4<f32>;", main: TINT_GL.fragment.main },
};

/** By the number of textures in a batch. @type {PIXI.Shader[]} */
const shaders = [];

/** @param {number} textures */
function shaderFor(textures) {
  shaders[textures] ??= new PIXI.Shader({
    glProgram: PIXI.compileHighShaderGlProgram({
      name: NAME,
      bits: [PIXI.colorBitGl, PIXI.generateTextureBatchBitGl(textures), TINT_GL, PIXI.roundPixelsBitGl],
    }),
    gpuProgram: PIXI.compileHighShaderGpuProgram({
      name: NAME,
      bits: [PIXI.colorBit, PIXI.generateTextureBatchBit(textures), TINT_GPU, PIXI.roundPixelsBit],
    }),
    resources: { batchSamplers: PIXI.getBatchSamplersUniformGroup(textures) },
  });
  return shaders[textures];
}
