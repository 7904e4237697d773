// The package's main entry. Importing it touches no DOM, so `parseModel` and `Rig` work in Node too.
export { RigCanvas } from "./draw/rig-canvas.js";
export { loadModel } from "./load.js";
export { parseModel } from "./model/model.js";
export { RigPlayer } from "./player.js";
export { Rig } from "./rig.js";

/** @typedef {import("./load.js").Assets} Assets */
/** @typedef {import("./model/model.js").Box} Box */
/** @typedef {import("./model/model.js").RigEvent} RigEvent */
