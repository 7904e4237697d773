// How many device pixels one CSS px of an element covers, through every transform above it.

/** No event tells of a change to an ancestor's transform, so it is looked for this often, in ms. */
const INTERVAL = 200;
/** A ruler's length in CSS px: long enough that a browser's rounding of boxes does not count. */
const RULER = 256;
/** A smaller relative change is rounding, and is not worth a redraw. */
const NOISE = 0.01;

/** @type {Map<Element, PixelRatio>} */
const owners = new Map();
/** @type {IntersectionObserver} */
let observer;
let timer = 0;

/** An observer answers once for each new target, after the browser's own layout, so this forces none. */
function look() {
  observer.disconnect();
  for (const ruler of owners.keys()) observer.observe(ruler);
}

/** @param {IntersectionObserverEntry[]} entries */
function hear(entries) {
  /** @type {Map<PixelRatio | undefined, number>} */
  const lengths = new Map();
  for (const { target, boundingClientRect } of entries) {
    const owner = owners.get(target);
    lengths.set(owner, Math.max(lengths.get(owner) ?? 0, diagonal(boundingClientRect)));
  }
  for (const [owner, length] of lengths) owner?.take(length);
}

/** @param {DOMRectReadOnly} box */
const diagonal = (box) => Math.hypot(box.width, box.height);

/** Measures with two hidden lines, one along each axis: unlike a box, a line keeps its length when turned. */
export class PixelRatio {
  /**
   * @param {Element} element
   * @param {() => void} changed Called after `value` changes, never by the constructor.
   */
  constructor(element, changed) {
    /** Device pixels in a CSS px, along the more magnified axis. It is kept while the element is not shown. */
    this.value = devicePixelRatio;
    this.changed = () => {};
    this.rulers = ["width", "height"].map((side) => {
      const ruler = element.appendChild(document.createElement("span"));
      ruler.style.cssText = `all:initial;position:absolute;left:0;top:0;${side}:${RULER}px`;
      return ruler;
    });
    observer ??= new IntersectionObserver(hear);
    if (owners.size === 0) timer = setInterval(look, INTERVAL);
    for (const ruler of this.rulers) {
      owners.set(ruler, this);
      // The caller often fits the element straight after making the player.
      observer.observe(ruler);
    }
    this.sync();
    this.changed = changed;
  }

  /** Measures now, which forces a layout. */
  sync() {
    this.take(Math.max(...this.rulers.map((ruler) => diagonal(ruler.getBoundingClientRect()))));
  }

  /** @param {number} length Of the longer ruler on the screen, in CSS px. */
  take(length) {
    const value = (length / RULER) * devicePixelRatio;
    if (!(value > 0) || Math.abs(value / this.value - 1) < NOISE) return;
    this.value = value;
    this.changed();
  }

  dispose() {
    for (const ruler of this.rulers) {
      owners.delete(ruler);
      observer.unobserve(ruler);
      ruler.remove();
    }
    if (owners.size === 0) clearInterval(timer);
  }
}
