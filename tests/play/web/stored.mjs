// Prints one pose of a model file: MODEL ANIMATION SECONDS.
import fs from "node:fs";
import { parseModel, Rig } from "../../../src/bonesmith/play/web/js/index.js";

const [file, animation, time] = process.argv.slice(2);
const model = parseModel(JSON.parse(fs.readFileSync(file, "utf8")));
console.log(JSON.stringify(new Rig({ model }).posedFrame(animation, Number(time))));
