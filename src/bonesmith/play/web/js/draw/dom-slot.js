// The element that shows one slot: an <img> for a region, or a canvas.
import { BLOCK, Kind } from "../model/layout.js";
import { clipOutline } from "./clips.js";
import { reset, setStyle, short, TintFilter } from "./dom-style.js";
import { withRoom } from "./room.js";

/** @import { Attachment } from "../model/model.js" */
/** @import { Pose } from "../pose/pose.js" */
/** @import { DomRenderer } from "./dom.js" */
/** @import { Sprite } from "./dom-sprites.js" */
/** @import { Cell } from "./sheet.js" */

/** By `BlendMode`. */
const BLENDS = ["normal", "plus-lighter", "multiply", "screen"];

/**
 * Chromium paints a layer that is scaled by less than a quarter at that size, which blurs it, and leaves it
 * so as the part grows. So such an image is halved by `zoom` until its matrix scales it by this much.
 */
const LEAST_SCALE = 0.26;
const LEAST_ZOOM = globalThis.CSS?.supports("zoom", "0.5") ? 1 / 16 : 1;

// Scratch space, which no call leaves anything in.
const nextTint = new Uint8ClampedArray(7);
let outline = new Float64Array(0);

export class SlotView {
  /** What to show, or null for nothing. @type {HTMLElement | null} */
  node = null;
  /** From the node's own pixels to the element's, in the order of CSS `matrix()`. */
  #matrix = new Float64Array(6);
  /** What it was last drawn from. The tint is light red, green, blue and alpha, then dark. */
  #picture = -1;
  #zoom = 1;
  #tint = new Uint8ClampedArray(7);
  #vertices;
  /** @type {HTMLImageElement | undefined} */
  #image;
  /** @type {Sprite | undefined} */
  #sprite;
  /** @type {TintFilter | undefined} */
  #filter;
  /** @type {Cell | undefined} */
  #cell;
  /** @type {SlotView | undefined} */
  #clip;

  /** @param {DomRenderer} owner @param {number} slot @param {number} room Its most vertices. */
  constructor(owner, slot, room) {
    this.owner = owner;
    this.slot = slot;
    this.blend = owner.assets.model.slots[slot].blend;
    this.#vertices = new Float32Array(2 * room);
    /** Whether the last `track` found another attachment, or moved vertices. */
    this.hasMoved = false;
    this.attachment = -1;
  }

  /** Takes the slot's vertices, which for a clip is all there is to do. @param {Pose} pose */
  track({ model, attachments, vertices }) {
    const shown = attachments[this.slot];
    const first = model.slots[this.slot].firstVertex * 2;
    const kept = this.#vertices;
    let moved = shown !== this.attachment;
    for (let i = shown < 0 ? 0 : model.attachments[shown].vertexCount * 2; i-- > 0; ) {
      const value = vertices[first + i];
      if (value !== kept[i] && !(Number.isNaN(value) && Number.isNaN(kept[i]))) moved = true;
      kept[i] = value;
    }
    this.attachment = shown;
    this.hasMoved = moved;
  }

  /**
   * Brings `node` up to date, after `track`.
   * @param {Pose} pose
   * @param {SlotView | undefined} clip The view of the slot whose clip applies.
   * @param {boolean} regridded Whether the pixel grid or the view has changed.
   */
  update(pose, clip, regridded) {
    const index = pose.pictures[this.slot];
    const attachment = index < 0 ? null : pose.model.attachments[this.attachment];
    const tint = this.#tint;
    const recoloured = attachment !== null && this.#takeTint(pose, attachment);
    if (attachment === null || tint[3] === 0) {
      this.node = null;
      this.#picture = -1;
      return;
    }
    const before = this.node;
    const moved = this.hasMoved || index !== this.#picture;
    const isTinted = (tint[0] & tint[1] & tint[2]) !== 255 || (tint[4] | tint[5] | tint[6]) !== 0;
    this.#picture = index;
    const sprite = attachment.kind === Kind.REGION ? this.owner.sprites[index] : undefined;
    // A blended sprite has lost the alpha that a tint would need.
    const isImage = sprite !== undefined && !(this.blend && isTinted && !sprite.isRaw);
    const reclipped = clip !== this.#clip || clip?.hasMoved;
    this.#clip = clip;
    if (!isImage) {
      if (moved || recoloured || reclipped || regridded) this.#showPatch(pose, attachment, clip);
      return;
    }
    if (moved || regridded || reclipped || (recoloured && before !== this.#image)) this.#showImage(sprite);
    if (!this.node) return;
    if (recoloured || this.node !== before) this.#tintImage(isTinted);
    if (reclipped || (clip && moved) || this.node !== before) this.#clipImage(pose, clip);
  }

  /** Returns whether it changed. @param {Pose} pose @param {Attachment} attachment */
  #takeTint({ model, values }, { color }) {
    const block = (model.bones.length + this.slot) * BLOCK;
    const { hasDark } = model.slots[this.slot];
    let changed = false;
    for (let i = 0; i < 7; i++) {
      nextTint[i] = 255 * values[block + i] * (i < 4 ? color[i] : +hasDark);
      changed ||= nextTint[i] !== this.#tint[i];
      this.#tint[i] = nextTint[i];
    }
    return changed;
  }

  /** @param {Sprite} sprite */
  #showImage(sprite) {
    this.#image ??= this.#adopt(Object.assign(new Image(), { alt: "", draggable: false }));
    const image = this.#image;
    if (sprite !== this.#sprite) {
      if (sprite.isRaw)
        this.#report("image-inexact", "may have dark edges: WebGL 2 could not copy its image");
      if (sprite.image !== this.#sprite?.image) {
        image.onerror = () =>
          this.#report("image-blocked", "is not shown: its image was refused (see img-src)");
        // The same request as the loader's, so that the browser has the answer at hand.
        image.crossOrigin = sprite.image.crossOrigin;
        image.src = sprite.image.src;
      }
      setStyle(image, "object-position", `${-sprite.x}px ${-sprite.y}px`);
      setSize(image, sprite);
      this.#sprite = sprite;
    }
    // The map that takes the two sides at the top left corner from the image to the screen.
    const { corners } = sprite;
    const world = this.#vertices;
    const matrix = this.#matrix;
    const ux = corners[4] - corners[2];
    const uy = corners[5] - corners[3];
    const vx = corners[0] - corners[2];
    const vy = corners[1] - corners[3];
    for (let axis = 0; axis < 2; axis++) {
      const sign = 1 - 2 * axis;
      const u = (sign * (world[4 + axis] - world[2 + axis])) / (ux * vy - uy * vx);
      const v = (sign * (world[axis] - world[2 + axis])) / (ux * vy - uy * vx);
      matrix[axis] = u * vy - v * uy;
      matrix[2 + axis] = v * ux - u * vx;
      matrix[4 + axis] = sign * world[2 + axis] - matrix[axis] * corners[2] - matrix[2 + axis] * corners[3];
    }
    this.#place(image);
  }

  /** @param {boolean} isTinted */
  #tintImage(isTinted) {
    const image = /** @type {HTMLImageElement} */ (this.#image);
    if (isTinted) {
      this.#filter ??= new TintFilter(this.owner.root);
      this.#filter.set(this.#tint);
    }
    setStyle(image, "filter", isTinted && this.#filter ? this.#filter.url : "none");
    setStyle(image, "opacity", `${short(this.#tint[3] / 255)}`);
  }

  /** @param {Pose} pose @param {Attachment} attachment @param {SlotView | undefined} clip */
  #showPatch(pose, attachment, clip) {
    const { patches, view, ratio } = this.owner;
    // While the context is lost, the last picture stays as it is.
    if (patches?.sheet.painter.gl.isContextLost()) return;
    this.node = null;
    if (!patches) return this.#report("mesh-not-shown", "is not shown: it needs WebGL 2");
    const xy = this.#vertices;
    let left = Infinity;
    let right = -Infinity;
    let bottom = Infinity;
    let top = -Infinity;
    for (let i = 0; i < attachment.vertexCount * 2; i += 2) {
      if (!Number.isFinite(xy[i] + xy[i + 1])) continue;
      left = Math.min(left, xy[i]);
      right = Math.max(right, xy[i]);
      bottom = Math.min(bottom, xy[i + 1]);
      top = Math.max(top, xy[i + 1]);
    }
    if (view) {
      left = Math.max(left, view.x);
      right = Math.min(right, view.x + view.width);
      bottom = Math.max(bottom, view.y);
      top = Math.min(top, view.y + view.height);
    }
    if (!(left < right && bottom < top)) return;
    const most = patches.sheet.painter.longestSide;
    // Rounding outwards adds up to two pixels.
    const scale = Math.min(ratio.value, (most - 2) / Math.max(right - left, top - bottom));
    if (scale < ratio.value) this.#report("mesh-blurred", `is drawn at ${most} px and enlarged: set a view`);
    if (!this.#cell) {
      this.#cell = patches.add();
      this.#adopt(this.#cell.target.canvas);
    }
    const cell = this.#cell;
    const { canvas } = cell.target;
    // On the screen's own grid, so that the browser does not blur it by sampling it again.
    const x = Math.floor(left * scale + ratio.x) - ratio.x;
    const y = Math.floor(ratio.y - top * scale) - ratio.y;
    cell.width = Math.ceil(right * scale - x);
    cell.height = Math.ceil(-bottom * scale - y);
    cell.frame[0] = (2 * scale) / cell.width;
    cell.frame[1] = (2 * scale) / cell.height;
    cell.frame[2] = (-2 * x) / cell.width - 1;
    cell.frame[3] = (2 * y) / cell.height + 1;
    const { solo } = patches;
    solo.values = pose.values;
    solo.vertices = pose.vertices;
    solo.order = pose.order;
    // Its triangles are cut: on a canvas, `clip-path` is a mask, which leaks along its edges.
    if (clip) solo.attachments[clip.slot] = clip.attachment;
    patches.isolate(cell.geometry, this.slot, this.attachment, this.#picture);
    if (clip) solo.attachments[clip.slot] = -1;
    if (patches.show(cell)) setSize(canvas, canvas);
    const matrix = this.#matrix;
    matrix[0] = matrix[3] = 1 / scale;
    matrix[1] = matrix[2] = 0;
    matrix[4] = x / scale;
    matrix[5] = y / scale;
    this.#place(canvas);
  }

  /** @template {HTMLElement} T @param {T} node */
  #adopt(node) {
    node.dataset.slot = this.owner.assets.model.slots[this.slot].name;
    const blend = BLENDS[this.blend];
    if (!CSS.supports("mix-blend-mode", blend)) this.#report("blend-unsupported", `needs CSS ${blend}`);
    else if (this.blend) {
      this.#report("blend-isolated", "blends exactly only with the rig and its element's own background");
    }
    return reset(node, `object-fit:none;image-orientation:none;mix-blend-mode:${blend};`);
  }

  /** Shows `node` under the matrix, unless that leaves it no area. @param {HTMLElement} node */
  #place(node) {
    const m = this.#matrix;
    const area = m[0] * m[3] - m[1] * m[2];
    this.node = area !== 0 && Number.isFinite(area + m[4] + m[5]) ? node : null;
    if (!this.node) return;
    let zoom = 1;
    if (node === this.#image) {
      const scale = (Math.sqrt(Math.abs(area)) * this.owner.ratio.value) / devicePixelRatio;
      while (scale < LEAST_SCALE * zoom && zoom > LEAST_ZOOM) zoom /= 2;
      if (zoom !== this.#zoom) setStyle(node, "zoom", `${zoom}`);
      this.#zoom = zoom;
    }
    let numbers = "";
    for (let i = 0; i < 6; i++) numbers += `${i ? "," : ""}${short(m[i] / zoom)}`;
    setStyle(node, "transform", `matrix(${numbers})`);
  }

  /**
   * In its own pixels: a clipped group would cut its slots off from what they blend with.
   * @param {Pose} pose @param {SlotView | undefined} clip
   */
  #clipImage(pose, clip) {
    const node = /** @type {HTMLElement} */ (this.node);
    // As a layer of its own it moves with no repaint, and is sampled as WebGL would, with no mipmap's blur.
    // But a clipped layer is masked, and the mask leaks along its edges.
    setStyle(node, "will-change", clip ? "auto" : "transform");
    if (!clip) return setStyle(node, "clip-path", "none");
    const { vertexCount, inverse } = pose.model.attachments[clip.attachment];
    outline = withRoom(outline, vertexCount * 2);
    const count = clipOutline(pose, clip.slot, outline);
    const m = this.#matrix;
    const area = m[0] * m[3] - m[1] * m[2];
    let path = "";
    for (let i = 0; count && i <= count; i++) {
      const x = outline[(i % count) * 2] - m[4];
      const y = -outline[(i % count) * 2 + 1] - m[5];
      path += `${short((x * m[3] - y * m[2]) / area)}px ${short((y * m[0] - x * m[1]) / area)}px,`;
    }
    // An inverse clip is a hole in a frame round the node; the way there and back encloses nothing.
    const frame = inverse ? "-9% -9%,109% -9%,109% 109%,-9% 109%,-9% -9%," : count ? "" : "0 0,";
    setStyle(node, "clip-path", `polygon(evenodd,${(path + frame).slice(0, -1)})`);
  }

  /** @param {string} code @param {string} predicate */
  #report(code, predicate) {
    this.owner.tell(code, this.owner.assets.model.slots[this.slot].name, predicate);
  }
}

/** @param {HTMLElement} node @param {{width: number, height: number}} size */
function setSize(node, { width, height }) {
  setStyle(node, "width", `${width}px`);
  setStyle(node, "height", `${height}px`);
}
