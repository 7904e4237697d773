import type { Pose } from "../pose/pose.js";
export type Sized = {
    width: number;
    height: number;
};
/** Numbers in a row of `Geometry.runs`. */
export declare const RUN = 6;
export declare const RunField: {
    readonly PAGE: 0;
    readonly BLEND: 1;
    readonly FIRST_INDEX: 2;
    readonly INDEX_COUNT: 3;
    readonly FIRST_VERTEX: 4;
    readonly VERTEX_COUNT: 5;
};
/**
 * The arrays are reused, and hold stale numbers past the counts. One that runs out of room is replaced by a
 * longer one, so read the fields again after each `update`.
 *
 * A premultiplied texel `t` is drawn as `t * light + (t.a - t) * dark`, with tints as fractions of 255 and
 * dark's alpha as 0. Triangles come in either winding.
 */
export declare class Geometry {
    #private;
    /** x, y of each vertex: skeleton units, y up. */
    positions: Float32Array<ArrayBuffer>;
    /** u, v of each vertex: fractions of its page, v down. */
    uvs: Float32Array<ArrayBuffer>;
    /** Red, green, blue, alpha of each vertex: the slot's colour times the attachment's, premultiplied. */
    light: Uint8Array<ArrayBuffer>;
    /** Red, green, blue, 0 of each vertex: the slot's dark colour or black, times light's alpha. */
    dark: Uint8Array<ArrayBuffer>;
    /** Three a triangle, back to front. They count from vertex 0, not from the run's first. */
    indices: Uint32Array<ArrayBuffer>;
    /**
     * `RUN` numbers (see `RunField`) for each stretch of slots with one page and one `BlendMode`, back to
     * front. A run's indices and vertices follow those of the run before. A multiply slot is a run by itself.
     */
    runs: Int32Array<ArrayBuffer>;
    vertexCount: number;
    indexCount: number;
    runCount: number;
    /** Replaces the triangles with those of `pose`. @param {Pose} pose @param {Sized[]} [images] As in `add`. */
    update(pose: Pose, images?: Sized[]): void;
    clear(): void;
    /**
     * Adds `pose` in front of what is there.
     * @param {Pose} pose
     * @param {number} firstPage Added to its page numbers, to tell the pages of several models apart.
     * @param {Sized[]} [images] By page. Without them, UVs stay in pixels on a page of no declared size.
     */
    add(pose: Pose, firstPage: number, images?: Sized[]): void;
}
