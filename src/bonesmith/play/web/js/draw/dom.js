// Drawing a pose as elements placed by CSS.
import { findClips } from "./clips.js";
import { Patches } from "./dom-patch.js";
import { SlotView } from "./dom-slot.js";
import { spritesOf } from "./dom-sprites.js";
import { reset } from "./dom-style.js";
import { PixelRatio } from "./pixel-ratio.js";

/** @import { Assets } from "../load.js" */
/** @import { Box } from "../model/model.js" */
/** @import { Pose } from "../pose/pose.js" */
/** @import { Report } from "./painter.js" */

/** The element's top left corner is the rig's origin, and one CSS pixel is one unit. */
export class DomRenderer {
  /** @type {SlotView[]} */
  #views;
  #clipOf;
  /** The view that the canvases were drawn for; a width of -1 is none. */
  #drawnView = new Float64Array(4);
  #isStale = false;
  /** @type {Pose | null} */
  #pose = null;
  #told = new Set();
  #report;
  /** @type {Patches | null | undefined} */
  #patches;
  #refresh = () => {
    // Every canvas may ask at once.
    if (this.#isStale) return;
    this.#isStale = true;
    queueMicrotask(() => this.#isStale && this.#pose && this.draw(this.#pose));
  };

  /**
   * @param {HTMLElement} element
   * @param {Assets} assets
   * @param {{view?: Box | null, report?: Report}} [options]
   */
  constructor(element, assets, { view = null, report } = {}) {
    const { slots, attachments } = assets.model;
    /** Meshes are not drawn outside it. */
    this.view = view;
    this.#report = report;
    /** @internal */
    this.assets = assets;
    /** @internal */
    this.sprites = spritesOf(assets);
    /** Not a stacking context, so that slots blend with what the element shows. @internal */
    this.root = element.appendChild(
      reset(document.createElement("div"), "width:0;height:0;overflow:visible;"),
    );
    /** @internal */
    this.ratio = new PixelRatio(this.root, this.#refresh);
    const room = slots.map(() => 0);
    for (const { slot, vertexCount } of attachments) room[slot] = Math.max(room[slot], vertexCount);
    this.#views = room.map((vertices, slot) => new SlotView(this, slot, vertices));
    this.#clipOf = new Int32Array(slots.length);
  }

  /** Opened when first needed, so that a rig of plain images uses no WebGL. @internal */
  get patches() {
    if (this.#patches === undefined) this.#patches = Patches.open(this.assets, this.#report, this.#refresh);
    return this.#patches;
  }

  /** Writes only what differs from the last call. @param {Pose} pose */
  draw(pose) {
    const views = this.#views;
    if (views.length === 0) return;
    const regridded = this.#takeView() || this.#isStale;
    this.#isStale = false;
    this.#pose = pose;
    findClips(pose, this.#clipOf);
    // Order is the elements' own: z-index would compete with the rest of the page.
    let last = /** @type {Element} */ (this.ratio.rulers[1]);
    for (let place = 0; place < views.length; place++) {
      const view = views[pose.order[place]];
      const clip = this.#clipOf[view.slot];
      const before = view.node;
      view.track(pose);
      view.update(pose, clip < 0 ? undefined : views[clip], regridded);
      const { node } = view;
      if (node !== before) before?.remove();
      if (!node) continue;
      // One that is passed over here has moved forward, and is fetched when its turn comes.
      const next = last.nextSibling;
      if (node !== next && node !== next?.nextSibling) last.after(node);
      last = node;
    }
  }

  /** Returns whether it changed. */
  #takeView() {
    const { view } = this;
    const drawn = this.#drawnView;
    const was = drawn[2] >= 0;
    if (!view) {
      drawn[2] = -1;
      return was;
    }
    if (drawn[0] === view.x && drawn[1] === view.y && drawn[2] === view.width && drawn[3] === view.height) {
      return false;
    }
    drawn[0] = view.x;
    drawn[1] = view.y;
    drawn[2] = view.width;
    drawn[3] = view.height;
    return true;
  }

  /** Follows a change of scale now, rather than within a fifth of a second. It forces a layout. */
  syncPixelRatio() {
    this.ratio.sync();
  }

  /**
   * Reports each code once for a slot.
   * @param {string} code @param {string} slot @param {string} predicate
   * @internal
   */
  tell(code, slot, predicate) {
    if (this.#told.has(code + slot)) return;
    this.#told.add(code + slot);
    this.#report?.({ code, slot, message: `slot "${slot}" ${predicate}` });
  }

  dispose() {
    this.#views = [];
    this.#patches?.dispose();
    this.#patches = null;
    this.ratio.dispose();
    this.root.remove();
    this.#pose = null;
  }
}
