// Values that the caller sets by hand. They go in after the animations and before the constraints.
import { BLOCK, BoneField, Step, WORLD } from "./model/layout.js";
import { checked, indexOf, unknown } from "./rig-checks.js";

/** @import { Model } from "./model/model.js" */
/** @import { Pose } from "./pose/pose.js" */

const BONE_FIELDS = ["rotation", "x", "y", "scaleX", "scaleY", "shearY", "shearX"];
/** By `Step`: the block of each type of constraint. */
const CONSTRAINT_FIELDS = [
  ["mix", "softness", "bend", "compress", "stretch"],
  ["mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY"],
  ["position", "spacing", "mixRotate", "mixX", "mixY"],
  ["inertia", "strength", "damping", "mass", "wind", "gravity", "mix"],
  ["time", "mix"],
];

export class Overrides {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    /** Laid out like a pose's values; NaN where the animations decide. */
    this.values = new Float64Array(model.setup.length).fill(NaN);
    /** The blocks of `values` that are in use. @type {number[]} */
    this.blocks = [];
    /** Bones to be put at world points. @type {{bone: number, x: number, y: number}[]} */
    this.aims = [];
  }

  /** @param {string} name @param {object | null} values */
  setBone(name, values) {
    this.#set(indexOf(this.model.bones, name, "bone"), BONE_FIELDS, values);
  }

  /** @param {string} name @param {{mix?: number | null} | null} values */
  setConstraint(name, values) {
    const { bones, slots, constraints } = this.model;
    const index = indexOf(constraints, name, "constraint");
    const fields = CONSTRAINT_FIELDS[constraints[index].kind];
    let given = values;
    if (values?.mix !== undefined && !fields.includes("mix")) {
      const { mix, ...rest } = values;
      const mixes = fields.filter((field) => field.startsWith("mix")).map((field) => [field, mix]);
      given = { ...Object.fromEntries(mixes), ...rest };
    }
    this.#set(bones.length + slots.length + index, fields, given);
  }

  /** @param {string} name @param {{x: number, y: number} | null} point */
  aim(name, point) {
    const { bones, constraints } = this.model;
    const iks = constraints.filter(({ kind }) => kind === Step.IK);
    const bone = iks.find((ik) => ik.name === name)?.source ?? bones.findIndex((each) => each.name === name);
    if (bone < 0)
      throw unknown(
        "IK constraint or bone",
        name,
        [...iks, ...bones].map((each) => each.name),
      );
    const aim = point && { bone, x: checked(point.x, "x"), y: checked(point.y, "y") };
    this.aims = this.aims.filter((each) => each.bone !== bone);
    if (aim) this.aims.push(aim);
    this.aims.sort((a, b) => a.bone - b.bone);
  }

  /** @param {number} block @param {string[]} fields @param {object | null} values */
  #set(block, fields, values) {
    const row = this.values.slice(block * BLOCK, (block + 1) * BLOCK);
    if (!values) row.fill(NaN);
    for (const [field, value] of Object.entries(values ?? {})) {
      if (!fields.includes(field)) throw unknown("value", field, fields);
      const number = typeof value === "boolean" ? +value : value;
      if (value !== undefined) row[fields.indexOf(field)] = value === null ? NaN : checked(number, field);
    }
    this.values.set(row, block * BLOCK);
    if (!this.blocks.includes(block)) this.blocks.push(block);
  }

  /** @param {Pose} pose @param {number} count How many aims to apply, by the pose's world transforms. */
  apply(pose, count) {
    const { values, blocks, aims } = this;
    for (let i = 0; i < blocks.length; i++) {
      for (let at = blocks[i] * BLOCK; at < (blocks[i] + 1) * BLOCK; at++) {
        if (!Number.isNaN(values[at])) pose.values[at] = values[at];
      }
    }
    for (let i = 0; i < count; i++) place(pose, aims[i]);
  }
}

/** @param {Pose} pose @param {{bone: number, x: number, y: number}} aim */
function place({ model, world, values }, { bone, x, y }) {
  const at = model.bones[bone].parent * WORLD;
  let localX = x;
  let localY = y;
  if (at >= 0) {
    const dx = x - world[at + 4];
    const dy = y - world[at + 5];
    const area = world[at] * world[at + 3] - world[at + 1] * world[at + 2];
    localX = (dx * world[at + 3] - dy * world[at + 2]) / area;
    localY = (dy * world[at] - dx * world[at + 1]) / area;
  }
  if (!Number.isFinite(localX + localY)) return; // A parent scaled flat reaches no point.
  values[bone * BLOCK + BoneField.X] = localX;
  values[bone * BLOCK + BoneField.Y] = localY;
}
