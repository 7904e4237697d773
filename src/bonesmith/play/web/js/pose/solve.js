// From animated values to a finished pose: bones and constraints in the plan's order, then vertices.
import { BLOCK } from "../model/layout.js";
import { applyAnimation } from "./animate.js";
import { editLocal, placeBones, readLocal, unplaceAll } from "./bones.js";
import { solveIk } from "./ik.js";
import { solvePath } from "./path.js";
import { solvePhysics } from "./physics.js";
import { skinSlots } from "./skinning.js";
import { readMapping, solveTransform } from "./transform.js";

/** @import { Constraint } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

// A slider's block of values.
const TIME = 0;
const MIX = 1;

/** By `Step`. Calls through a table are not inlined, which leaves each solver room to inline its own. */
const SOLVERS = [solveIk, solveTransform, solvePath, solvePhysics, solveSlider];

/**
 * Finishes a pose that has been dressed by `wear` and animated. Its values are left as constraints left them.
 * @param {Pose} pose
 * @param {number} seconds Since its last pose, for physics.
 */
export function solve(pose, seconds) {
  // This stays small enough to be inlined, so that `seconds` is not put on the heap.
  pose.clock += seconds;
  runSteps(pose);
}

/** @param {Pose} pose */
function runSteps(pose) {
  const { steps } = pose;
  const { bones, slots, constraints } = pose.model;
  unplaceAll(pose);
  for (let step = 0; step < steps.length; ) {
    if (steps[step] >= 0) step = placeBones(pose, step);
    else {
      const index = ~steps[step++];
      const constraint = constraints[index];
      SOLVERS[constraint.kind](pose, constraint, (bones.length + slots.length + index) * BLOCK);
    }
  }
  skinSlots(pose);
}

/**
 * A slider applies an animation at a time that is keyed, or read from a bone.
 * @param {Pose} pose @param {Constraint} slider @param {number} block Where its values start.
 */
function solveSlider(pose, slider, block) {
  const { values, model } = pose;
  const { source, loop, firstBone } = slider;
  if (values[block + MIX] === 0 || (source >= 0 && !pose.active[source])) return;
  const { duration } = model.animations[slider.animation];
  let time = values[block + TIME];
  if (source >= 0) {
    if (slider.localSource) readLocal(pose, source);
    time = readMapping(pose, slider, pose.tables.mappings[slider.firstMapping]).value;
    if (loop) time = duration > 0 ? duration + (time % duration) : 0;
  }
  if (loop && duration > 0) time %= duration;
  if (time * 0 !== 0) return;
  values[block + TIME] = time;
  for (let member = firstBone; member < firstBone + slider.boneCount; member++)
    editLocal(pose, model.members[member]);
  applyAnimation(pose, slider.animation, time, values[block + MIX], slider.additive);
}
