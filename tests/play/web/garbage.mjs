// Prints the bytes of heap that each frame of steady playback takes, once warm, by model and animation.
// Usage: node --expose-gc --min-semi-space-size=64 --max-semi-space-size=64 garbage.mjs MODEL...
import fs from "node:fs";
import v8 from "node:v8";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import { Rig } from "../../../src/bonesmith/play/web/js/rig.js";

const FRAMES = 1000;
const WARMING_ROUNDS = 3;
const MOST_ROUNDS = 12;
// Not a whole physics step, so that frames with no step, one and two all occur.
const SECONDS = 1 / 50;

function play(rig, frames) {
  for (let frame = 0; frame < frames; frame++) rig.advance(SECONDS);
}

const used = () =>
  v8.getHeapSpaceStatistics().find((each) => each.space_name === "new_space").space_used_size;

function growth(rig, frames) {
  globalThis.gc({ type: "minor" });
  const before = used();
  play(rig, frames);
  return used() - before;
}

const cases = process.argv.slice(2).flatMap((file) => {
  const model = parseModel(JSON.parse(fs.readFileSync(file, "utf8")));
  return model.animations.map(({ name }) => {
    const rig = new Rig({ model }, { skin: model.skins.at(-1)?.name });
    rig.play(name, { loop: true });
    return { name: `${file} ${name}`, rig, bytes: Infinity };
  });
});
for (let round = 0; round < WARMING_ROUNDS; round++) for (const { rig } of cases) play(rig, FRAMES);
// The optimiser takes its own time, so a case is measured again until it has settled.
for (let round = 0; round < MOST_ROUNDS; round++)
  for (const each of cases.filter(({ bytes }) => bytes >= 1))
    each.bytes = (growth(each.rig, FRAMES) - growth(each.rig, 0)) / FRAMES;
console.log(JSON.stringify(Object.fromEntries(cases.map(({ name, bytes }) => [name, bytes]))));
