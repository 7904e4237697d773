// Poses a model with the solver alone, as the oracle's `sample` does, and prints the files that it wrote.
// Usage: solved.mjs MODEL JOBS. JOBS is a JSON list of {animation, skin, fps} and perhaps: `wear`, the
// skins that stand for `skin`; `wore`, a skin posed before; `placements`, one a frame; `forces`;
// `carried`, how far the rig is carried each frame.
import fs from "node:fs";
import { BLOCK, WORLD } from "../../../src/bonesmith/play/web/js/model/layout.js";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import {
  applyLayer,
  Beneath,
  Layer,
  startFromSetup,
} from "../../../src/bonesmith/play/web/js/pose/animate.js";
import { resetPhysics, shiftSprings } from "../../../src/bonesmith/play/web/js/pose/physics.js";
import { wear } from "../../../src/bonesmith/play/web/js/pose/plan.js";
import { Pose } from "../../../src/bonesmith/play/web/js/pose/pose.js";
import { solve } from "../../../src/bonesmith/play/web/js/pose/solve.js";

const [modelFile, jobsFile] = process.argv.slice(2);
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const model = parseModel(read(modelFile));
const indexOf = (rows, name) => rows.findIndex((row) => row.name === name);
// Short numbers halve the time spent on JSON. One that is not finite is written as null.
const rounded = (number) => Math.round(number * 1e5) / 1e5;

function frameOf(pose) {
  const bones = {};
  model.bones.forEach(({ name }, bone) => {
    const [a, c, b, d, x, y] = pose.world.subarray(bone * WORLD, (bone + 1) * WORLD);
    if (pose.active[bone]) bones[name] = [a, b, c, d, x, y].map(rounded);
  });
  const drawn = [...pose.order].filter((slot) => pose.pictures[slot] >= 0);
  const slots = drawn.map((slot) => {
    const { name, color, vertexCount } = model.attachments[pose.attachments[slot]];
    const first = 2 * model.slots[slot].firstVertex;
    return {
      slot: model.slots[slot].name,
      attachment: name,
      region: model.pictures[pose.pictures[slot]].region,
      color: color.map((part, index) => part * pose.values[(model.bones.length + slot) * BLOCK + index]),
      vertices: [...pose.vertices.subarray(first, first + 2 * vertexCount)].map(rounded),
    };
  });
  return { bones, slots };
}

function sample({ animation = null, skin = null, wear: worn = skin ? [skin] : [], fps = 29, ...job }) {
  const pose = new Pose(model);
  if (job.wore) {
    wear(pose, [indexOf(model.skins, job.wore)]);
    startFromSetup(pose);
    solve(pose, 1);
    resetPhysics(pose);
  }
  const skins = worn.map((name) => indexOf(model.skins, name));
  wear(pose, skins);
  if (job.forces) pose.forces.set(job.forces);
  const index = indexOf(model.animations, animation);
  const duration = model.animations[index]?.duration ?? 0;
  const layer = new Layer(model, index);
  layer.beneath.fill(Beneath.OWN_TRACK); // It is the base layer.
  const frames = [];
  for (let frame = 0; frame < (job.placements?.length ?? Math.round(duration * fps) + 1); frame++) {
    if (job.placements) pose.placement.set(job.placements[frame]);
    if (job.carried) shiftSprings(pose, ...job.carried);
    if (job.placements && frame > 0) layer.since = layer.time;
    layer.time = Math.min(frame / fps, duration);
    startFromSetup(pose);
    applyLayer(pose, layer, false);
    solve(pose, frame > 0 ? 1 / fps : 0);
    frames.push(frameOf(pose));
  }
  return { animation, skin, fps, frames };
}

const files = read(jobsFile).map((job, index) => {
  const file = `${jobsFile}.${index}.json`;
  fs.writeFileSync(file, JSON.stringify(sample(job)));
  return file;
});
console.log(JSON.stringify(files));
