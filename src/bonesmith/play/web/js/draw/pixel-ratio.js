// How many device pixels one CSS px of an element covers, through every transform above it.

/** No event tells of a change to an ancestor's transform, so it is looked for this often, in ms. */
const INTERVAL = 200;
/** A ruler's length in CSS px: long enough that a browser's rounding of boxes does not count. */
const RULER = 256;
/** A smaller relative change is rounding, and is not worth a redraw. */
const NOISE = 0.001;

/** Device pixels. A smaller shift against the screen's grid does not show. */
const DRIFT = 0.05;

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
  const boxes = new Map(entries.map((entry) => [entry.target, entry.boundingClientRect]));
  for (const owner of new Set(owners.values())) {
    const [across, down] = owner.rulers.map((ruler) => boxes.get(ruler));
    if (across && down) owner.take(across, down);
  }
}

/** @param {DOMRectReadOnly} box */
const diagonal = (box) => Math.hypot(box.width, box.height);
/** To the nearest whole number. @param {number} value */
const remainder = (value) => value - Math.round(value);

/** Measures with two hidden lines, one along each axis: unlike a box, a line keeps its length when turned. */
export class PixelRatio {
  /**
   * @param {Element} element
   * @param {() => void} changed Called after `value`, `x` or `y` changes, never by the constructor.
   */
  constructor(element, changed) {
    /** Device pixels in a CSS px, along the more magnified axis. It is kept while the element is not shown. */
    this.value = devicePixelRatio;
    /** How far the origin lies past the corner of a device pixel, in device pixels, if it is not turned. */
    this.x = 0;
    this.y = 0;
    this.changed = () => {};
    this.rulers = ["width", "height"].map((side) => {
      const ruler = element.appendChild(document.createElement("span"));
      const css = `all:initial;position:absolute;left:0;top:0;${side}:${RULER}px;`;
      ruler.style.cssText = css.replaceAll(";", "!important;");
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
    this.take(this.rulers[0].getBoundingClientRect(), this.rulers[1].getBoundingClientRect());
  }

  /** @param {DOMRectReadOnly} across @param {DOMRectReadOnly} down The rulers' boxes on the screen. */
  take(across, down) {
    const value = (Math.max(diagonal(across), diagonal(down)) / RULER) * devicePixelRatio;
    const x = remainder(down.x * devicePixelRatio);
    const y = remainder(across.y * devicePixelRatio);
    const drift = Math.hypot(remainder(x - this.x), remainder(y - this.y));
    if (!(value > 0) || (Math.abs(value / this.value - 1) < NOISE && drift < DRIFT)) return;
    Object.assign(this, { value, x, y });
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
