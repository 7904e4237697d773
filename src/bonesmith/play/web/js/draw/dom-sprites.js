// What the <img> of each region shows: a window on its page, or a copy where a browser would get it wrong.
import { Kind } from "../model/layout.js";
import { Patches } from "./dom-patch.js";
import { Geometry } from "./geometry.js";

/** @import { Assets } from "../load.js" */
/** @import { Picture } from "../model/model.js" */

/**
 * @typedef {object} Sprite
 * @property {HTMLImageElement} image
 * @property {number} x The window on `image`, in whole pixels.
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {Float32Array} corners The region's four, as x, y pairs of pixels in the window.
 * @property {boolean} isRaw Whether it needs a copy and has none.
 */

/** @typedef {{sprite: Sprite, slot: number, attachment: number, picture: number}} Order */

/** Pixels. A uv has seven digits, so an edge this near a pixel's border is on it. */
const SNAP = 0.01;

/** @type {WeakMap<Assets, Sprite[]>} */
const made = new WeakMap();

/**
 * By picture, with holes for those of meshes. They are all made at once, so that none is still loading when
 * its slot turns to it, and are shared by the players of `assets`.
 * @param {Assets} assets
 */
export function spritesOf(assets) {
  const known = made.get(assets);
  if (known) return known;
  const { attachments, pictures, pages, slots, uvs } = assets.model;
  /** @type {Sprite[]} */
  const sprites = [];
  /** @type {Map<string, Sprite>} */
  const distinct = new Map();
  /** @type {Order[]} */
  const orders = [];
  attachments.forEach(({ kind, slot, firstPicture, pictureCount }, attachment) => {
    const { blend } = slots[slot];
    for (let at = firstPicture; kind === Kind.REGION && at < firstPicture + pictureCount; at++) {
      const { page, firstUv } = pictures[at];
      const key = `${page} ${blend} ${uvs.subarray(firstUv, firstUv + 8)}`;
      const sprite = distinct.get(key) ?? windowOn(assets, pictures[at]);
      if (!distinct.has(key) && (blend || pages[page].pma)) {
        sprite.isRaw = true;
        orders.push({ sprite, slot, attachment, picture: at });
      }
      distinct.set(key, sprite);
      sprites[at] = sprite;
    }
  });
  if (orders.length) copy(assets, orders);
  // The next player tries again, in case the context was only lost.
  if (!orders.some(({ sprite }) => sprite.isRaw)) made.set(assets, sprites);
  return sprites;
}

/**
 * Gives sprites images of their own, as the painter would draw them on nothing. That is straight alpha, which
 * is all that an <img> knows. And for a blended slot it is the least alpha that leaves the blend the same, so
 * that a glow's black and a shadow's white vanish even where CSS has nothing to blend them with.
 * @param {Assets} assets @param {Order[]} orders
 */
function copy(assets, orders) {
  const patches = Patches.open(assets);
  if (!patches) return;
  const { solo, textures } = patches;
  const { painter } = patches.sheet;
  const { gl } = painter;
  const geometry = new Geometry();
  const canvas = document.createElement("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  solo.values.fill(1);
  for (const { sprite, slot, attachment, picture } of orders) {
    const { width, height, corners } = sprite;
    if (gl.isContextLost() || Math.max(width, height) > painter.longestSide) continue;
    solo.vertices.set(corners, solo.model.slots[slot].firstVertex * 2);
    patches.isolate(geometry, slot, attachment, picture);
    geometry.light.fill(255);
    geometry.dark.fill(0);
    // The sheet makes its own room again when it next paints.
    gl.canvas.width = canvas.width = width;
    gl.canvas.height = canvas.height = height;
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    painter.paint(geometry, textures, Float32Array.of(2 / width, -2 / height, -1, 1));
    painter.finish(width, height);
    context.drawImage(gl.canvas, 0, 0);
    // Unlike a blob's address, this needs no revoking and is ready for the next paint.
    const image = Object.assign(new Image(), { src: canvas.toDataURL() });
    Object.assign(sprite, { image, x: 0, y: 0, isRaw: false });
  }
  patches.dispose();
}

/** @param {Assets} assets @param {Picture} picture @returns {Sprite} */
function windowOn({ model, images }, { page, firstUv }) {
  const image = images[page];
  // Along a side whose size the atlas does not declare, uvs are in pixels already.
  const across = model.pages[page].width ? image.naturalWidth : 1;
  const down = model.pages[page].height ? image.naturalHeight : 1;
  const pixels = model.uvs.slice(firstUv, firstUv + 8).map((uv, at) => uv * (at % 2 ? down : across));
  const [[x, width], [y, height]] = [0, 1].map((axis) => {
    // Corners 0 and 2 are opposite, however the region is turned.
    const low = Math.floor(Math.min(pixels[axis], pixels[axis + 4]) + SNAP);
    return [low, Math.max(Math.ceil(Math.max(pixels[axis], pixels[axis + 4]) - SNAP) - low, 1)];
  });
  return { image, x, y, width, height, corners: pixels.map((at, i) => at - (i % 2 ? y : x)), isRaw: false };
}
