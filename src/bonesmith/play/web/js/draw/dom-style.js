// Elements and styles that the page's own rules cannot disturb.

/**
 * What pages set on images, as in `img {max-width: 100% !important}`. `all: unset` would be shorter, but makes
 * each change of a matrix dearer.
 */
const RESET = `display:block;position:absolute;inset:0 auto auto 0;margin:0;padding:0;border:0;border-radius:0;
min-width:0;min-height:0;max-width:none;max-height:none;background:none;box-shadow:none;outline:0;opacity:1;
filter:none;transform:none;transform-origin:0 0;transition:none;animation:none;user-select:none;`;

/** Adds `!important` to each of `css`'s declarations, which end with semicolons. @param {string} css */
const important = (css) => css.replaceAll(";", "!important;");

/**
 * Puts `node`'s top left corner on the origin, and adds `css`.
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @returns {T}
 */
export function reset(node, css = "") {
  node.style.cssText = important(RESET + css);
  return node;
}

/** A browser makes no change for a value that is already there. @param {HTMLElement} node @param {string} name @param {string} value */
export function setStyle(node, name, value) {
  node.style.setProperty(name, value, "important");
}

/** To the hundred-thousandth, which is a fiftieth of a pixel across a 4096 px image. @param {number} value */
export const short = (value) => Math.round(value * 1e5) / 1e5;

const SVG = "http://www.w3.org/2000/svg";
/** Ids belong to the whole document, where another copy of this module may be at work. */
const PREFIX = `bonesmith-${Math.random().toString(36).slice(2)}-`;
let filters = 0;

/** An SVG filter that turns a colour `c` into `dark + c * (light - dark)`. */
export class TintFilter {
  /** @param {HTMLElement} parent In the same tree as what is tinted: ids do not cross a shadow root. */
  constructor(parent) {
    const svg = reset(document.createElementNS(SVG, "svg"), "width:0;height:0;");
    const filter = svg.appendChild(document.createElementNS(SVG, "filter"));
    filter.id = PREFIX + filters++;
    this.matrix = filter.appendChild(document.createElementNS(SVG, "feColorMatrix"));
    this.matrix.setAttribute("color-interpolation-filters", "sRGB");
    this.url = `url(#${filter.id})`;
    parent.prepend(svg);
  }

  /** @param {Uint8ClampedArray} tint Light red, green, blue and alpha, then dark red, green and blue. */
  set(tint) {
    const [r, g, b] = [0, 1, 2].map((at) => short((tint[at] - tint[at + 4]) / 255));
    const [x, y, z] = [4, 5, 6].map((at) => short(tint[at] / 255));
    const values = `${r} 0 0 0 ${x} 0 ${g} 0 0 ${y} 0 0 ${b} 0 ${z} 0 0 0 1 0`;
    if (this.matrix.getAttribute("values") !== values) this.matrix.setAttribute("values", values);
  }
}
