// One instance's pose, in flat arrays that are made once and overwritten each frame.
import { WORLD } from "../model/layout.js";
import { SPRING } from "./physics.js";
import { tablesOf } from "./tables.js";

/** @import { Model } from "../model/model.js" */

/** World space is skeleton units, y up. */
export class Pose {
  /** @param {Model} model */
  constructor(model) {
    const { bones, slots, constraints, placeholders } = model;
    this.model = model;
    /** Local transforms, tints and constraint settings: a `BLOCK` for each bone, slot and constraint. */
    this.values = new Float64Array(model.setup);
    /** `WORLD` numbers a bone; all zero for one that the skin leaves inactive. */
    this.world = new Float64Array(bones.length * WORLD);
    /** World x, y pairs. A slot's start at its `firstVertex`. */
    this.vertices = new Float32Array(model.vertexCount * 2);
    /** By slot: the attachment shown, or -1. */
    this.attachments = new Int32Array(slots.length).fill(-1);
    /** By slot: its picture, or -1 unless it shows a region or a mesh. Until skinning, a sequence's frame. */
    this.pictures = new Int32Array(slots.length).fill(-1);
    /** Slot indices, back to front. */
    this.order = Int32Array.from(slots.keys());
    /** Vertex offsets, from a slot's `firstDeform`. They count only where `deformed` flags the slot. */
    this.deform = new Float64Array(model.deformLength);
    this.deformed = new Uint8Array(slots.length);
    /** What the skin decides: a flag for each bone and then each constraint. */
    this.active = new Uint8Array(bones.length + constraints.length);
    /** By placeholder: the skin's attachment, or -1. */
    this.filled = new Int32Array(placeholders.length).fill(-1);
    /** The skeleton in the world: x, y, x scale, y scale. */
    this.placement = Float64Array.of(0, 0, 1, 1);
    /** The directions of wind and gravity: x, y, x, y, with y up. */
    this.forces = Float64Array.of(1, 0, 0, -1);

    // The rest is the solver's own.
    this.tables = tablesOf(model);
    /** The skin's plan: a bone to place, or the complement (`~`) of a constraint to run. */
    this.steps = new Int32Array();
    /** By bone: which of its local and world transforms are up to date. */
    this.trusted = new Uint8Array(bones.length);
    /** By bone: the degrees at which it was last placed, with their cosine and sine. */
    this.headings = new Float64Array(bones.length * 3).fill(NaN);
    /** Seconds since physics was last reset. */
    this.clock = 0;
    /** All that physics remembers, but for the clock; zero is at rest. */
    this.springs = new Float64Array(model.springCount * SPRING);
  }
}
