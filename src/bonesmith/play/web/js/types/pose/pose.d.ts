import type { Model } from "../model/model.js";
/** World space is skeleton units, y up. */
export declare class Pose {
    model: Model;
    /** Local transforms, tints and constraint settings: a `BLOCK` for each bone, slot and constraint. */
    values: Float64Array<ArrayBuffer>;
    /** `WORLD` numbers a bone; all zero for one that the skin leaves inactive. */
    world: Float64Array<ArrayBuffer>;
    /** World x, y pairs. A slot's start at its `firstVertex`. */
    vertices: Float32Array<ArrayBuffer>;
    /** By slot: the attachment shown, or -1. */
    attachments: Int32Array<ArrayBuffer>;
    /** By slot: its picture, or -1 unless it shows a region or a mesh. Until skinning, a sequence's frame. */
    pictures: Int32Array<ArrayBuffer>;
    /** Slot indices, back to front. */
    order: Int32Array<ArrayBuffer>;
    /** Vertex offsets, from a slot's `firstDeform`. They count only where `deformed` flags the slot. */
    deform: Float64Array<ArrayBuffer>;
    deformed: Uint8Array<ArrayBuffer>;
    /** What the skin decides: a flag for each bone and then each constraint. */
    active: Uint8Array<ArrayBuffer>;
    /** By placeholder: the skin's attachment, or -1. */
    filled: Int32Array<ArrayBuffer>;
    /** The skeleton in the world: x, y, x scale, y scale. */
    placement: Float64Array<ArrayBuffer>;
    /** The directions of wind and gravity: x, y, x, y, with y up. */
    forces: Float64Array<ArrayBuffer>;
    tables: import("./tables.js").Tables;
    /** The skin's plan: a bone to place, or the complement (`~`) of a constraint to run. */
    steps: Int32Array<ArrayBuffer>;
    /** By bone: which of its local and world transforms are up to date. */
    trusted: Uint8Array<ArrayBuffer>;
    /** By bone: the degrees at which it was last placed, with their cosine and sine. */
    headings: Float64Array<ArrayBuffer>;
    /** Seconds since physics was last reset. */
    clock: number;
    /** All that physics remembers, but for the clock; zero is at rest. */
    springs: Float64Array<ArrayBuffer>;
    /** @param {Model} model */
    constructor(model: Model);
}
