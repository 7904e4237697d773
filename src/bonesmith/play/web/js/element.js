// <bonesmith-rig src="skeleton.model.json" animation="walk">: a rig that fits its box and plays by itself.
import { CanvasRenderer } from "./draw/canvas.js";
import { DrawnRig, isDomMode } from "./drawn-rig.js";
import { fit, reachOf } from "./fit.js";
import { loadModel } from "./load.js";
import { checked } from "./rig-checks.js";

/** @import { Assets } from "./load.js" */
/** @import { Box } from "./model/model.js" */

// CSS pixels along the longer side, where the page gives no size; a canvas has the same default.
const NATURAL_SIZE = 300;
// Seconds. After a stall the rig goes on from where it was, rather than jumping.
const LONGEST_STEP = 0.1;

/** Elements with one `src` share its images. @type {Map<string, WeakRef<Promise<Assets>>>} */
const loads = new Map();
/** One clock for them all, so that their pictures can be drawn together. @type {Set<BonesmithRig>} */
const running = new Set();
let [lastTick, step, isTicking] = [0, 0, false];

/** What goes wrong in one element, such as a listener that throws, must not stop the others. @param {BonesmithRig} element */
function advance({ player }) {
  try {
    if (!player?.disposed) player?.frame(step);
  } catch (error) {
    reportError(error);
  }
}

/** @param {number} now */
function tick(now) {
  step = lastTick ? Math.min((now - lastTick) / 1000, LONGEST_STEP) : 0;
  isTicking = running.size > 0;
  lastTick = isTicking ? now : 0;
  if (isTicking) requestAnimationFrame(tick);
  running.forEach(advance);
}

/** @param {string} src */
function shared(src) {
  const url = new URL(src, document.baseURI).href;
  const loading = loads.get(url)?.deref() ?? loadModel(src);
  loads.set(url, new WeakRef(loading));
  loading.catch(() => loads.delete(url));
  return loading;
}

// On a server there is nothing to extend, and importing this module must still work.
const Base = globalThis.HTMLElement ?? Object;

/** Fires `load` and `error`, and `rigevent` and `complete` with what the player tells in `detail`. */
export class BonesmithRig extends Base {
  static observedAttributes = ["src", "mode", "animation", "loop", "skin", "speed", "paused"];

  /** Null until `load`, and after the element leaves the page. @type {DrawnRig | null} */
  player = null;
  /** Counts loads, so that one which another has overtaken is dropped. */
  #attempt = 0;
  /** Held so that `loads` keeps it. @type {Promise<Assets> | null} */
  #loading = null;
  /** @type {Assets | null} */
  #assets = null;
  /** @type {Box | null} */
  #box = null;
  /** Its content box. */
  #room = new DOMRectReadOnly();
  #isOnScreen = false;
  #root = document.createElement("div");
  #sheet = new CSSStyleSheet();
  #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #resizes = new ResizeObserver(([{ contentRect }]) => {
    this.#room = contentRect;
    this.#fit();
  });
  #sightings = new IntersectionObserver((entries) => {
    this.#isOnScreen = entries[entries.length - 1].isIntersecting;
    this.#schedule();
  });

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [this.#sheet];
    shadow.append(this.#root);
    // Unseen until it is fitted: `display: inline` gives no box to fit or to clip to.
    // In the flow, it follows the padding, of which no observer tells. Its margins hold it at the top left.
    this.#root.style.cssText = "position:relative;width:0;height:0;margin:0 auto auto 0;transform:scale(0)";
    this.#size(1, 1);
  }

  /** @internal */
  connectedCallback() {
    this.#resizes.observe(this);
    this.#sightings.observe(this);
    this.#calm.onchange = () => this.#schedule();
    this.#load();
  }

  /** @internal */
  disconnectedCallback() {
    this.#resizes.disconnect();
    this.#sightings.disconnect();
    this.#calm.onchange = null;
    this.#unload();
  }

  /** @internal @param {string} name @param {string | null} before @param {string | null} now */
  attributeChangedCallback(name, before, now) {
    if (before === now || !this.isConnected) return;
    if (name === "src" || name === "mode") this.#load();
    else this.#guarded(() => this.#follow(name));
  }

  async #load() {
    this.#unload();
    const [src, attempt] = [this.getAttribute("src"), this.#attempt];
    if (!src) return;
    try {
      const isDom = isDomMode(this.getAttribute("mode") ?? "canvas");
      this.#loading = shared(src);
      const assets = await this.#loading;
      const Renderer = isDom ? (await import("./draw/dom.js")).DomRenderer : CanvasRenderer;
      if (attempt === this.#attempt) this.#start(new DrawnRig(Renderer, this.#root, assets), assets);
    } catch (error) {
      if (attempt === this.#attempt) this.#fail(error);
    }
  }

  /** @param {DrawnRig} player @param {Assets} assets */
  #start(player, assets) {
    [this.player, this.#assets] = [player, assets];
    player.on("event", (detail) => this.dispatchEvent(new CustomEvent("rigevent", { detail })));
    player.on("complete", (detail) => this.dispatchEvent(new CustomEvent("complete", { detail })));
    this.#follow();
  }

  #unload() {
    this.#attempt++;
    this.player?.dispose();
    this.player = this.#loading = this.#assets = this.#box = null;
    this.#schedule();
  }

  /** Makes the player follow an attribute; or all of them, until it has once managed to. @param {string} [name] */
  #follow(name) {
    const [player, assets] = [this.player, this.#assets];
    if (!player || !assets) return;
    const animation = this.getAttribute("animation") || (assets.animations[0]?.name ?? null);
    const skin = this.getAttribute("skin") || null;
    const speed = this.getAttribute("speed") || 1;
    const isAll = !this.#box;
    if (isAll || name === "speed") player.timeScale = checked(Number(speed), `speed "${speed}"`, 0);
    if (isAll || (name !== "speed" && name !== "paused")) {
      if (isAll || name === "skin") player.setSkin(skin);
      if (animation !== null && (isAll || name !== "skin")) {
        // A fade would never finish in an element that is standing still.
        const mix = running.has(this) ? undefined : 0;
        player.play(animation, { loop: this.getAttribute("loop") !== "false", mix });
      }
      this.#box = reachOf(assets, animation, skin);
      this.#size(this.#box.width, this.#box.height);
      this.#fit();
    }
    this.#schedule();
    if (isAll) this.dispatchEvent(new Event("load"));
  }

  /** @param {number} width @param {number} height */
  #size(width, height) {
    const [w, h] = [width, height].map((side) => (side * NATURAL_SIZE) / Math.max(width, height));
    // Without the minimums, the natural size would overrule the ratio when only one side is given.
    this.#sheet.replaceSync(`:host([hidden]){display:none}:host{display:inline-block;position:relative;
      contain:size layout paint;contain-intrinsic-size:${w}px ${h}px;aspect-ratio:${w}/${h};min-width:0;min-height:0}`);
  }

  #fit() {
    const { width, height } = this.#room;
    if (!this.player || this.player.disposed || !this.#box || !width || !height) return;
    fit(this.#root, this.#box, width, height);
    this.player.renderer.syncPixelRatio();
    this.player.draw();
  }

  #schedule() {
    if (this.#box && this.#isOnScreen && !this.#calm.matches && !this.hasAttribute("paused"))
      running.add(this);
    else running.delete(this);
    if (running.size && !isTicking) {
      isTicking = true;
      requestAnimationFrame(tick);
    }
  }

  /** @param {() => void} action */
  #guarded(action) {
    try {
      action();
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {any} error */
  #fail(error) {
    console.error(error);
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }
}

if (globalThis.customElements && !customElements.get("bonesmith-rig")) {
  customElements.define("bonesmith-rig", BonesmithRig);
}
