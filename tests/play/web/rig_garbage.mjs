// rig_garbage.mjs MODEL: prints the bytes that one `advance` allocates, alone and in fades on three tracks.
import fs from "node:fs";
import v8 from "node:v8";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import { Rig } from "../../../src/bonesmith/play/web/js/rig.js";

const FRAMES = 1000;
const model = parseModel(JSON.parse(fs.readFileSync(process.argv[2], "utf8")));
const names = model.animations.filter(({ duration }) => duration > 0).map(({ name }) => name);
const used = () =>
  v8.getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space").space_used_size;

function run(rig) {
  for (let frame = 0; frame < FRAMES; frame++) rig.advance(1 / 64);
}

/** The least of several tries, as the first ones run before the optimiser has. */
function bytesPerFrame(rig) {
  let least = Infinity;
  for (let attempt = 0; attempt < 40 && least >= 8; attempt++) {
    globalThis.gc({ type: "minor" });
    const before = used();
    run(rig);
    const grown = used() - before;
    if (grown >= 0) least = Math.min(least, grown / FRAMES);
  }
  return least;
}

const rig = new Rig({ model });
rig.play(names[0]);
const alone = bytesPerFrame(rig);
for (let n = 1; n < 6; n++)
  rig.play(names[n % names.length], { track: n % 3, mix: 1e4, alpha: 0.8, additive: n === 5 });
console.log(JSON.stringify({ alone, fading: bytesPerFrame(rig) }));
