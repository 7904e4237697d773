// Which parts of a pose are under a point.
import { BLOCK, WORLD } from "../../web/js/model/layout.js";

/** @import { Pose } from "../../web/js/pose/pose.js" */
/** @import { Point, Target } from "./api.js" */

/** The least opacity, of 1, that counts as art. */
const SOLID = 0.1;
const probe = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** The vertex numbers of the triangles that a slot shows. @param {Pose} pose @param {number} slot */
export function cornersOf({ model, attachments, pictures }, slot) {
  if (pictures[slot] < 0) return new Int32Array();
  const { firstCorner, cornerCount } = model.attachments[attachments[slot]];
  return model.triangles.subarray(firstCorner, firstCorner + cornerCount);
}

/** @param {Pose} pose @param {number} slot @param {number} vertex @returns {Point} */
export function vertexOf({ model, vertices }, slot, vertex) {
  const at = 2 * (model.slots[slot].firstVertex + vertex);
  return [vertices[at], vertices[at + 1]];
}

/** @param {Pose} pose @param {number} bone @returns {[Point, Point]} Its origin and its tip. */
export function endsOf({ model, world }, bone) {
  const [a, c, , , x, y] = world.subarray(bone * WORLD, (bone + 1) * WORLD);
  const { length } = model.bones[bone];
  return [
    [x, y],
    [x + a * length, y + c * length],
  ];
}

/** The slots with art there, front to back. @param {Pose} pose @param {HTMLImageElement[]} images @param {Point} point @returns {Target[]} */
export function slotsAt(pose, images, point) {
  return [...pose.order]
    .reverse()
    .filter((slot) => hasArt(pose, images, slot, point))
    .map((slot) => ({ kind: "slot", name: pose.model.slots[slot].name }));
}

/** The bones within `reach` units, nearest first. @param {Pose} pose @param {Point} point @param {number} reach @returns {Target[]} */
export function bonesAt(pose, point, reach) {
  return pose.model.bones
    .map(({ name }, bone) => ({
      name,
      away: pose.active[bone] ? distance(point, ...endsOf(pose, bone)) : Infinity,
    }))
    .filter(({ away }) => away <= reach)
    .sort((one, other) => one.away - other.away)
    .map(({ name }) => ({ kind: "bone", name }));
}

/** @param {Pose} pose @param {HTMLImageElement[]} images @param {number} slot @param {Point} point */
function hasArt(pose, images, slot, point) {
  const { model } = pose;
  const corners = cornersOf(pose, slot);
  const opacity = pose.values[(model.bones.length + slot) * BLOCK + 3];
  for (let first = 0; first < corners.length; first += 3) {
    const triangle = [...corners.subarray(first, first + 3)];
    const [a, b, c] = triangle.map((vertex) => vertexOf(pose, slot, vertex));
    const whole = cross(a, b, c);
    const shares = [cross(point, b, c) / whole, cross(a, point, c) / whole, cross(a, b, point) / whole];
    if (!shares.every((share) => share >= 0 && share <= 1)) continue;
    const { page, firstUv } = model.pictures[pose.pictures[slot]];
    const [u, v] = [0, 1].map((axis) =>
      shares.reduce((sum, share, n) => sum + share * model.uvs[firstUv + 2 * triangle[n] + axis], 0),
    );
    if (opacity * alphaAt(images[page], u, v) >= SOLID) return true;
  }
  return false;
}

/** @param {HTMLImageElement} image @param {number} u @param {number} v */
function alphaAt(image, u, v) {
  probe.clearRect(0, 0, 1, 1);
  probe.drawImage(
    image,
    Math.floor(u * image.naturalWidth),
    Math.floor(v * image.naturalHeight),
    1,
    1,
    0,
    0,
    1,
    1,
  );
  return probe.getImageData(0, 0, 1, 1).data[3] / 255;
}

/** Twice a triangle's signed area. @param {Point} a @param {Point} b @param {Point} c */
const cross = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** From a point to a segment. @param {Point} point @param {Point} from @param {Point} to */
function distance([x, y], [fromX, fromY], [toX, toY]) {
  const [dx, dy] = [toX - fromX, toY - fromY];
  const along = Math.min(Math.max(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.hypot(x - fromX - along * dx, y - fromY - along * dy);
}
