// Prints what test_geometry.py checks: node geometry.mjs triangles|garbage MODEL POSES
import fs from "node:fs";
import { Session } from "node:inspector/promises";
import { Geometry } from "../../../src/bonesmith/play/web/js/draw/geometry.js";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import { Pose } from "../../../src/bonesmith/play/web/js/pose/pose.js";

const [command, modelFile, posesFile] = process.argv.slice(2);
const model = parseModel(JSON.parse(fs.readFileSync(modelFile, "utf8")));
const poses = JSON.parse(fs.readFileSync(posesFile, "utf8")).map((fields) => {
  const pose = new Pose(model);
  for (const [name, numbers] of Object.entries(fields)) pose[name].set(numbers.map(Number));
  return pose;
});
const geometry = new Geometry();

const commands = {
  /** For each pose, x, y, u, v of each corner of each triangle. */
  triangles: () =>
    poses.map((pose) => {
      geometry.update(pose);
      const { positions, uvs, indices, indexCount } = geometry;
      const corner = (i) => [positions[2 * i], positions[2 * i + 1], uvs[2 * i], uvs[2 * i + 1]];
      return Array.from(indices.subarray(0, indexCount), corner);
    }),

  /** Bytes that the player's code allocates for a frame, once the engine has compiled it. */
  async garbage() {
    const frames = 2000;
    const run = () => {
      for (let i = 0; i < frames; i++) geometry.update(poses[i % poses.length]);
    };
    for (let round = 0; round < 4; round++) run();
    const session = new Session();
    session.connect();
    const collected = { includeObjectsCollectedByMinorGC: true, includeObjectsCollectedByMajorGC: true };
    await session.post("HeapProfiler.startSampling", { samplingInterval: 64, ...collected });
    run();
    const { profile } = await session.post("HeapProfiler.stopSampling");
    const bytes = ({ callFrame, selfSize, children }, inside) => {
      const counts = inside || callFrame.functionName === "run";
      return children.reduce((sum, child) => sum + bytes(child, counts), counts ? selfSize : 0);
    };
    return bytes(profile.head, false) / frames;
  },
};
console.log(JSON.stringify(await commands[command]()));
