// Bones and wireframes, drawn over a rig.
import { Kind, WORLD } from "../model/layout.js";

/** @import { Pose } from "../pose/pose.js" */
/** @typedef {{x: number, y: number, scale: number}} Frame The rig's origin in CSS pixels, and those in a unit. */

const INK = "#14161b";
const [BONE, MESH, REGION] = ["#ffb547", "#0aa5e6", "#0aa5e666"];
// CSS pixels.
const [JOINT_RADIUS, WIDEST_BONE] = [2.5, 5];

/** Sizes a canvas to its box, clears it, and returns a context that draws in CSS pixels. @param {HTMLCanvasElement} canvas */
export function cleared(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";
  return pen;
}

/** The triangles of each mesh and the outline of each region. @param {CanvasRenderingContext2D} pen @param {Pose} pose @param {Frame} frame */
export function drawMeshes(pen, pose, frame) {
  const { model, vertices } = pose;
  for (const [index, slot] of model.slots.entries()) {
    if (pose.pictures[index] < 0) continue;
    const { kind, firstCorner, cornerCount } = model.attachments[pose.attachments[index]];
    const isMesh = kind === Kind.MESH;
    const corners = isMesh ? model.triangles.subarray(firstCorner, firstCorner + cornerCount) : [0, 1, 2, 3];
    const sides = isMesh ? 3 : 4;
    pen.beginPath();
    for (const [number, corner] of corners.entries()) {
      const at = 2 * (slot.firstVertex + corner);
      const [x, y] = [frame.x + vertices[at] * frame.scale, frame.y - vertices[at + 1] * frame.scale];
      if (number % sides) pen.lineTo(x, y);
      else pen.moveTo(x, y);
      if (number % sides === sides - 1) pen.closePath();
    }
    pen.strokeStyle = isMesh ? MESH : REGION;
    pen.stroke();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Pose} pose @param {Frame} frame */
export function drawBones(pen, pose, frame) {
  Object.assign(pen, { fillStyle: BONE, strokeStyle: INK });
  for (const [index, bone] of pose.model.bones.entries()) {
    if (!pose.active[index]) continue;
    const [a, c, , , worldX, worldY] = pose.world.subarray(index * WORLD, (index + 1) * WORLD);
    const length = Math.hypot(a, c) * bone.length * frame.scale;
    const half = Math.min(length / 8, WIDEST_BONE);
    pen.save();
    pen.translate(frame.x + worldX * frame.scale, frame.y - worldY * frame.scale);
    pen.rotate(-Math.atan2(c, a));
    const shaft = new Path2D(`M0 0L${1.5 * half} ${half}L${length} 0L${1.5 * half} ${-half}Z`);
    const joint = new Path2D();
    joint.arc(0, 0, JOINT_RADIUS, 0, 2 * Math.PI);
    for (const shape of [shaft, joint]) {
      pen.fill(shape);
      pen.stroke(shape);
    }
    pen.restore();
  }
}
