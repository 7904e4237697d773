// perform.mjs MODEL SAMPLE...: plays each file's `script` on a Rig, and adds the `frames` to the file.
import fs from "node:fs";
import { parseModel } from "../../../src/bonesmith/play/web/js/model/model.js";
import { Rig } from "../../../src/bonesmith/play/web/js/rig.js";

const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const [modelFile, ...files] = process.argv.slice(2);
const model = parseModel(read(modelFile));
for (const file of files) {
  const { script } = read(file);
  const rig = new Rig({ model: { ...model, mix: script.mix } }, { skin: script.skin });
  const [frames, fired] = [[], []];
  const note = ({ track, animation, name = null }) => fired.push({ track, animation, event: name });
  rig.on("event", note);
  rig.on("complete", note);
  for (const action of script.actions) {
    if (action.do === "advance") {
      rig.advance(action.seconds);
      frames.push({ ...rig.liveFrame(), fired: fired.splice(0) });
    } else if (action.do === "stop") rig.stop({ track: 0, ...action });
    else rig[action.do](action.name, action);
  }
  fs.writeFileSync(file, JSON.stringify({ script, frames }));
}
console.log(files.length);
