import { Geometry } from "../draw/geometry.js";
import { Rig } from "../rig.js";
import type { Assets } from "../load.js";
export type RigOptions = NonNullable<ConstructorParameters<typeof Rig>[1]>;
/** 32-bit words in a vertex that `pack` writes: x, y, u, v, light, dark, and the two of `stamp`. */
export declare const VERTEX_WORDS = 8;
/**
 * By `BlendMode`, the arguments of `blendFuncSeparate` for each pass. Multiply's second pass paints the slot
 * where there is nothing behind it to multiply, which would otherwise come out black.
 */
export declare const BLEND_PASSES: number[][][];
/** GLSL for a premultiplied `texel` under the varyings `vLight` and `vDark`. @param {string} texel */
export declare function tinted(texel: string): string;
/**
 * GLSL that samples the one of `uPages` that `vUnit` names, as a sampler's index must be a constant.
 * @param {number} count
 */
export declare function pageSampler(count: number): string;
/** @param {string} message */
export declare function warnOnce(message: string): void;
/** @param {Assets} assets @param {number} limit The longest side of a texture, in pixels. */
export declare function warnOfLargePages({ model, images }: Assets, limit: number): void;
/**
 * One engine's textures: made for the first user of an `Assets`, and freed with the last.
 * @template T
 */
export declare class TexturePool<T> {
    #private;
    /**
     * @param {(image: HTMLImageElement, premultiplied: boolean) => T} make
     * @param {(texture: T) => void} free
     */
    constructor(make: (image: HTMLImageElement, premultiplied: boolean) => T, free: (texture: T) => void);
    /** @param {Assets} assets @returns {T[]} One for each page. */
    take(assets: Assets): T[];
    /** @param {Assets} assets */
    release(assets: Assets): void;
}
/**
 * A rig, its triangles and its share of an engine's textures.
 * @template T
 */
export declare class Figure<T> {
    #private;
    assets: Assets;
    rig: Rig;
    textures: T[];
    geometry: Geometry;
    disposed: boolean;
    /** @param {Assets} assets @param {TexturePool<T> | null} pool @param {RigOptions} options */
    constructor(assets: Assets, pool: TexturePool<T> | null, options: RigOptions);
    /** Makes the triangles of the rig's pose. */
    refresh(): void;
    /** Left, bottom, right and top of what is drawn, or zeros: skeleton units, in a reused array. */
    measure(): Float32Array<ArrayBuffer>;
    /**
     * Writes `count` vertices from `first` into a 2D engine's batch, where y is down.
     * @param {number} first @param {number} count
     * @param {{a: number, b: number, c: number, d: number, tx: number, ty: number}} matrix
     * @param {Int32Array} stamp Two words for every vertex: the host's colour and which texture to use.
     * @param {Float32Array} floats @param {Uint32Array} words Two views of the batch.
     * @param {number} at The first word to write.
     */
    pack(first: number, count: number, { a, b, c, d, tx, ty }: {
        a: number;
        b: number;
        c: number;
        d: number;
        tx: number;
        ty: number;
    }, stamp: Int32Array, floats: Float32Array, words: Uint32Array, at: number): void;
    dispose(): void;
}
