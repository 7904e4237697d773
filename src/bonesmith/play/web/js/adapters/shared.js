// What the adapters have in common: a rig with its triangles, shared textures, and warnings.
import { Geometry } from "../draw/geometry.js";
import { Rig } from "../rig.js";

/** @import { Assets } from "../load.js" */
/** @typedef {NonNullable<ConstructorParameters<typeof Rig>[1]>} RigOptions */

/** 32-bit words in a vertex that `pack` writes: x, y, u, v, light, dark, and the two of `stamp`. */
export const VERTEX_WORDS = 8;

// WebGL's blend factors.
const [ZERO, ONE, INVERSE_COLOR, INVERSE_ALPHA, INVERSE_BACK_ALPHA, BACK_COLOR] = [0, 1, 769, 771, 773, 774];

/**
 * By `BlendMode`, the arguments of `blendFuncSeparate` for each pass. Multiply's second pass paints the slot
 * where there is nothing behind it to multiply, which would otherwise come out black.
 */
export const BLEND_PASSES = [
  [[ONE, INVERSE_ALPHA, ONE, INVERSE_ALPHA]],
  [[ONE, ONE, ONE, ONE]],
  [
    [BACK_COLOR, INVERSE_ALPHA, ZERO, ONE],
    [INVERSE_BACK_ALPHA, ONE, INVERSE_BACK_ALPHA, ONE],
  ],
  [[ONE, INVERSE_COLOR, ONE, INVERSE_ALPHA]],
];

/** GLSL for a premultiplied `texel` under the varyings `vLight` and `vDark`. @param {string} texel */
export function tinted(texel) {
  return `${texel} * vLight + vec4((${texel}.a - ${texel}.rgb) * vDark.rgb, 0.0)`;
}

/**
 * GLSL that samples the one of `uPages` that `vUnit` names, as a sampler's index must be a constant.
 * @param {number} count
 */
export function pageSampler(count) {
  const cases = Array.from({ length: count }, (_, unit) => {
    return `${unit < count - 1 ? `if (vUnit < ${unit}.5) ` : ""}return texture2D(uPages[${unit}], uv);`;
  });
  return `uniform sampler2D uPages[${count}];\nvec4 samplePage(vec2 uv) {\n${cases.join("\n")}\n}`;
}

const warned = new Set();

/** @param {string} message */
export function warnOnce(message) {
  if (!warned.has(message)) console.warn(`bonesmith: ${message}`);
  warned.add(message);
}

/** @param {Assets} assets @param {number} limit The longest side of a texture, in pixels. */
export function warnOfLargePages({ model, images }, limit) {
  images.forEach(({ naturalWidth, naturalHeight }, page) => {
    if (Math.max(naturalWidth, naturalHeight) <= limit) return;
    warnOnce(`image "${model.pages[page].image}" is over this device's ${limit} px; pack smaller pages`);
  });
}

/**
 * One engine's textures: made for the first user of an `Assets`, and freed with the last.
 * @template T
 */
export class TexturePool {
  /** @type {WeakMap<Assets, {textures: T[], users: number}>} */
  #entries = new WeakMap();
  #make;
  #free;

  /**
   * @param {(image: HTMLImageElement, premultiplied: boolean) => T} make
   * @param {(texture: T) => void} free
   */
  constructor(make, free) {
    this.#make = make;
    this.#free = free;
  }

  /** @param {Assets} assets @returns {T[]} One for each page. */
  take(assets) {
    const entry = this.#entries.get(assets) ?? {
      textures: assets.images.map((image, page) => this.#make(image, assets.model.pages[page].pma)),
      users: 0,
    };
    this.#entries.set(assets, entry);
    entry.users++;
    return entry.textures;
  }

  /** @param {Assets} assets */
  release(assets) {
    const entry = this.#entries.get(assets);
    if (!entry || --entry.users > 0) return;
    this.#entries.delete(assets);
    for (const texture of entry.textures) this.#free(texture);
  }
}

/**
 * A rig, its triangles and its share of an engine's textures.
 * @template T
 */
export class Figure {
  geometry = new Geometry();
  #box = new Float32Array(4);
  #light = new Int32Array(0);
  #dark = new Int32Array(0);
  #pool;
  disposed = false;

  /** @param {Assets} assets @param {TexturePool<T> | null} pool @param {RigOptions} options */
  constructor(assets, pool, options) {
    this.assets = assets;
    this.rig = new Rig(assets, options);
    this.textures = pool?.take(assets) ?? [];
    this.#pool = pool;
    this.refresh();
  }

  /** Makes the triangles of the rig's pose. */
  refresh() {
    // A listener may have destroyed the adapter while the rig advanced.
    if (this.disposed) return;
    const { geometry } = this;
    geometry.update(this.rig.pose, this.assets.images);
    if (this.#light.length * 4 === geometry.light.length) return;
    this.#light = new Int32Array(geometry.light.buffer);
    this.#dark = new Int32Array(geometry.dark.buffer);
  }

  /** Left, bottom, right and top of what is drawn, or zeros: skeleton units, in a reused array. */
  measure() {
    const { positions, vertexCount } = this.geometry;
    const box = this.#box;
    for (let axis = 0; axis < 2; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = axis; i < vertexCount * 2; i += 2) {
        if (positions[i] < low) low = positions[i];
        if (positions[i] > high) high = positions[i];
      }
      box[axis] = low <= high ? low : 0;
      box[axis + 2] = low <= high ? high : 0;
    }
    return box;
  }

  /**
   * Writes `count` vertices from `first` into a 2D engine's batch, where y is down.
   * @param {number} first @param {number} count
   * @param {{a: number, b: number, c: number, d: number, tx: number, ty: number}} matrix
   * @param {Int32Array} stamp Two words for every vertex: the host's colour and which texture to use.
   * @param {Float32Array} floats @param {Uint32Array} words Two views of the batch.
   * @param {number} at The first word to write.
   */
  pack(first, count, { a, b, c, d, tx, ty }, stamp, floats, words, at) {
    const { positions, uvs } = this.geometry;
    const light = this.#light;
    const dark = this.#dark;
    for (let i = first; i < first + count; i++, at += VERTEX_WORDS) {
      const x = positions[2 * i];
      const y = positions[2 * i + 1];
      floats[at] = a * x - c * y + tx;
      floats[at + 1] = b * x - d * y + ty;
      floats[at + 2] = uvs[2 * i];
      floats[at + 3] = uvs[2 * i + 1];
      words[at + 4] = light[i];
      words[at + 5] = dark[i];
      words[at + 6] = stamp[0];
      words[at + 7] = stamp[1];
    }
  }

  dispose() {
    if (this.disposed) return;
    this.disposed = true;
    this.geometry.clear();
    this.rig.dispose();
    this.#pool?.release(this.assets);
  }
}
