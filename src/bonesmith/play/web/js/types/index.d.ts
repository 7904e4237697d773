export { RigCanvas } from "./draw/rig-canvas.js";
export { loadModel } from "./load.js";
export { parseModel } from "./model/model.js";
export { RigPlayer } from "./player.js";
export { Rig } from "./rig.js";
export type Assets = import("./load.js").Assets;
export type Box = import("./model/model.js").Box;
export type RigEvent = import("./model/model.js").RigEvent;
