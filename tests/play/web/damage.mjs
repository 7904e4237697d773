// Damages each field of a model file in turn. Prints how many were refused, and those that threw later.
import fs from "node:fs";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import { Rig } from "../../../src/bonesmith/play/web/js/rig.js";

const json = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
const outcome = { refused: 0, crashes: [] };

function attempt(where) {
  try {
    const model = parseModel(json, "the file");
    const rig = new Rig({ model });
    for (const { name } of model.animations) {
      rig.play(name);
      rig.advance(0.3);
      rig.bounds();
    }
  } catch (error) {
    if (error.message.startsWith("the file is ")) outcome.refused++;
    else outcome.crashes.push(`${where}: ${error.message}`);
  }
}

function damage(holder, pointer) {
  for (const [key, sound] of Object.entries(holder)) {
    for (const value of [null, -7, 0.5, 5000, "text", [], {}]) {
      holder[key] = value;
      attempt(`${pointer}/${key} = ${JSON.stringify(value)}`);
    }
    holder[key] = sound;
    if (sound && typeof sound === "object") damage(sound, `${pointer}/${key}`);
  }
}

damage(json, "");
console.log(JSON.stringify(outcome));
