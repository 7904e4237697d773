// The chosen part and the comments' pins, drawn over the rig.
import { cornersOf, endsOf, vertexOf } from "./picking.js";

/** @import { Pose } from "../../web/js/pose/pose.js" */
/** @import { Point, Target } from "./api.js" */
/** @import { View } from "./figure.js" */

const [INK, CHOSEN] = ["#14161b", "#5ee0ff"];
const CATEGORIES = new Map([
  ["defect", "#ff7a70"],
  ["quality", "#b9a2ff"],
]);
/** CSS pixels. */
const PIN = 11;

/** @param {Point} point @param {View} view @returns {Point} */
const onScreen = ([x, y], view) => [view.x + x * view.scale, view.y - y * view.scale];

/** A slot's outline, or a bone. @param {CanvasRenderingContext2D} pen @param {Pose} pose @param {View} view @param {Target} target */
export function drawTarget(pen, pose, view, { kind, name }) {
  if (kind === "rig") return;
  const index = (kind === "bone" ? pose.model.bones : pose.model.slots).findIndex(
    (each) => each.name === name,
  );
  if (index < 0 || (kind === "bone" && !pose.active[index])) return;
  const path = new Path2D();
  for (const [from, to] of kind === "bone" ? [endsOf(pose, index)] : outline(pose, index)) {
    path.moveTo(...onScreen(from, view));
    path.lineTo(...onScreen(to, view));
  }
  if (kind === "bone") {
    const [x, y] = onScreen(endsOf(pose, index)[0], view);
    path.moveTo(x + 5, y);
    path.arc(x, y, 5, 0, 2 * Math.PI);
  }
  stroke(pen, path, kind === "bone" ? 3 : 1.5);
}

/** Where the next comment will point. @param {CanvasRenderingContext2D} pen @param {View} view @param {Point} point */
export function drawClick(pen, view, point) {
  const ring = new Path2D();
  ring.arc(...onScreen(point, view), PIN + 3, 0, 2 * Math.PI);
  stroke(pen, ring, 2);
}

/** Beside the point, so that it hides nothing there. @param {CanvasRenderingContext2D} pen @param {View} view @param {Point} point @param {string} id @param {string} category */
export function drawPin(pen, view, point, id, category) {
  const [x, y] = onScreen(point, view);
  const pin = new Path2D();
  pin.roundRect(x, y - 2 * PIN, 2 * PIN, 2 * PIN, [PIN, PIN, PIN, 0]);
  Object.assign(pen, { fillStyle: CATEGORIES.get(category), strokeStyle: INK, lineWidth: 1.5 });
  pen.fill(pin);
  pen.stroke(pin);
  Object.assign(pen, {
    fillStyle: INK,
    font: "700 11px system-ui",
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.fillText(id.slice(1), x + PIN, y - PIN + 1);
}

/** The edges that only one triangle has. @param {Pose} pose @param {number} slot */
function outline(pose, slot) {
  const corners = cornersOf(pose, slot);
  /** @type {Map<string, number[]>} */
  const edges = new Map();
  for (const [at, from] of corners.entries()) {
    const ends = [from, corners[at % 3 === 2 ? at - 2 : at + 1]].sort();
    if (!edges.delete(`${ends}`)) edges.set(`${ends}`, ends);
  }
  return [...edges.values()].map((ends) => ends.map((vertex) => vertexOf(pose, slot, vertex)));
}

/** Over a dark halo, to show on any art. @param {CanvasRenderingContext2D} pen @param {Path2D} path @param {number} width */
function stroke(pen, path, width) {
  Object.assign(pen, { lineCap: "round", strokeStyle: INK, lineWidth: width + 2 }).stroke(path);
  Object.assign(pen, { strokeStyle: CHOSEN, lineWidth: width }).stroke(path);
}
