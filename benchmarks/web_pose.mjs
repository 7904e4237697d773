// The Node side of web_pose.py. Usage: web_pose.mjs ORACLE_FOLDER [SKELETON MODEL ANIMATION SKIN]...
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { parseModel } from "../src/bonesmith/play/web/js/model/model.js";
import { Rig } from "../src/bonesmith/play/web/js/rig.js";

const FRAME = 1 / 60;
const FRAMES = 120;
const ROUNDS = 120;

const [oracle, ...rest] = process.argv.slice(2);
const { load } = await import(pathToFileURL(`${oracle}/runtime.mjs`));

/** A function that plays one frame in spine-core, with the vertices that a renderer would ask for. */
async function official(file, animation, skin) {
  const { spine, data } = await load(file);
  const { MeshAttachment, RegionAttachment, Physics } = spine;
  const skeleton = new spine.Skeleton(data);
  if (skin) skeleton.setSkin(data.findSkin(skin));
  skeleton.setupPose();
  const state = new spine.AnimationState(new spine.AnimationStateData(data));
  state.setAnimation(0, animation, true);
  const vertices = new Float32Array(1 << 16);
  const { slots } = skeleton;
  return () => {
    state.update(FRAME);
    state.apply(skeleton);
    skeleton.update(FRAME);
    skeleton.updateWorldTransform(Physics.update);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      const shown = slot.bone.active && slot.appliedPose.attachment;
      if (shown instanceof MeshAttachment)
        shown.computeWorldVertices(skeleton, slot, 0, shown.worldVerticesLength, vertices, 0, 2);
      else if (shown instanceof RegionAttachment)
        shown.computeWorldVertices(slot, shown.getOffsets(slot.appliedPose), vertices, 0, 2);
    }
  };
}

function ours(file, animation, skin) {
  const rig = new Rig(
    { model: parseModel(JSON.parse(fs.readFileSync(file, "utf8"))) },
    { skin: skin || null },
  );
  rig.play(animation, { loop: true });
  return () => rig.advance(FRAME);
}

function microseconds(frame) {
  const start = performance.now();
  for (let count = 0; count < FRAMES; count++) frame();
  return ((performance.now() - start) * 1000) / FRAMES;
}

const pairs = [];
for (let at = 0; at < rest.length; at += 4) {
  const [skeleton, model, ...played] = rest.slice(at, at + 4);
  pairs.push([await official(skeleton, ...played), ours(model, ...played)]);
}
const best = pairs.map(() => [Infinity, Infinity]);
for (let round = 0; round < ROUNDS; round++)
  for (const [index, pair] of pairs.entries())
    best[index] = pair.map((frame, side) => Math.min(best[index][side], microseconds(frame)));
console.log(JSON.stringify(best));
