// What skins decide: which bones and constraints are active, what fills each placeholder, and the order in
// which bones are placed and constraints run.
import { Kind, Step, WORLD } from "../model/layout.js";

/** @import { Constraint, Skin } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

/**
 * Dresses a pose in the default skin and then each of some others; later ones win.
 * @param {Pose} pose
 * @param {Iterable<number>} skinIndices
 */
export function wear(pose, skinIndices) {
  const { model, filled } = pose;
  const worn = Array.from(skinIndices, (index) => model.skins[index]);
  const base = model.skins.filter((skin) => skin.name === "default");
  filled.fill(-1);
  for (const skin of [...base, ...worn])
    for (const [placeholder, attachment] of skin.attachments) filled[placeholder] = attachment;
  activate(pose, worn);
  const available = [...base.flatMap((skin) => skin.attachments.map((pair) => pair[1])), ...filled];
  const paths = available.filter((index) => index >= 0 && model.attachments[index].kind === Kind.PATH);
  pose.steps = schedule(pose, paths);
}

/** @param {Pose} pose @param {Skin[]} worn */
function activate({ model: { bones, slots, constraints }, active, world }, worn) {
  const needed = new Set(worn.flatMap((skin) => skin.bones));
  for (let bone = bones.length - 1; bone >= 0; bone--) {
    if (needed.has(bone)) needed.add(bones[bone].parent);
    active[bone] = +(needed.has(bone) || !bones[bone].skinOnly);
    if (!active[bone]) world.fill(0, bone * WORLD, (bone + 1) * WORLD);
  }
  const listed = new Set(worn.flatMap((skin) => skin.constraints));
  constraints.forEach(({ kind, source, skinOnly }, index) => {
    // A slider checks its bone as it runs.
    const hasSource = kind === Step.SLIDER || active[kind === Step.PATH ? slots[source].bone : source] > 0;
    active[bones.length + index] = +(hasSource && (listed.has(index) || !skinOnly));
  });
}

/**
 * Constraints run in the order declared. Before each, the bones that it reads are placed; after it, the bones
 * below those that it moved are due to be placed again.
 * @param {Pose} pose
 * @param {number[]} paths The path attachments that could be shown.
 */
function schedule(pose, paths) {
  const { model, active } = pose;
  const { parents, tree, starts, stops } = pose.tables;
  const placed = new Uint8Array(parents.length);
  /** @type {number[]} */
  const steps = [];

  /** Schedules a bone, after any ancestors that are due. @param {number} bone */
  function place(bone) {
    const due = [];
    for (; bone >= 0 && active[bone] && !placed[bone]; bone = parents[bone]) due.push(bone);
    for (const each of due.reverse()) {
      steps.push(each);
      placed[each] = 1;
    }
  }

  /** @param {number} top */
  function unplaceBelow(top) {
    for (let position = starts[top]; position < stops[top]; ) {
      const bone = tree[position];
      position = active[bone] && placed[bone] ? position + 1 : stops[bone];
      placed[bone] = 0;
    }
  }

  model.constraints.forEach((constraint, index) => {
    if (!active[parents.length + index]) return;
    const { kind, firstBone, boneCount, localTarget } = constraint;
    // The second bone of an IK chain is below the first.
    const moved = model.members.subarray(firstBone, firstBone + (kind === Step.IK ? 1 : boneCount));
    const inWorld = kind === Step.PATH || kind === Step.PHYSICS || (kind === Step.TRANSFORM && !localTarget);
    sourcesOf(pose, constraint, paths).forEach(place);
    if (inWorld || kind === Step.IK) moved.forEach(place);
    steps.push(~index);
    moved.forEach(unplaceBelow);
    for (const bone of moved) placed[bone] = +inWorld;
  });
  for (const bone of parents.keys()) place(bone);
  return Int32Array.from(steps);
}

/**
 * The bones whose world transforms a constraint follows.
 * @param {Pose} pose @param {Constraint} constraint @param {number[]} paths
 */
function sourcesOf({ model, tables }, { kind, source, localSource }, paths) {
  if (kind !== Step.PATH) return localSource ? [] : [source];
  const own = paths.filter((index) => model.attachments[index].slot === source);
  return own.flatMap((index) => [...(tables.weights[index]?.bones ?? [])]);
}
