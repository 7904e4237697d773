// The chosen part's key curves, each stretched to the lane's height, with its value on the frame on show.
import { cleared } from "../../web/js/page/overlay.js";
import { make, part } from "./dom.js";
import { colourOf } from "./weights.js";

/** @import { Track } from "./channels.js" */
/** @typedef {{name: string, keys: number[], at: (time: number) => number, colour: string, readout: HTMLElement}} Curve */

/** CSS pixels. */
const [INSET, KEY_RADIUS] = [8, 3];

export class Curves {
  /** @type {Curve[]} */
  #curves = [];
  /** The one that a person has picked out. @type {Curve | null} */
  #solo = null;
  #span = 0;
  #hint = "";

  constructor() {
    new ResizeObserver(() => this.#draw()).observe(part("curves"));
  }

  /** @param {Track[]} tracks @param {number} span The lane's seconds. @param {string} hint Shown if there is no curve. */
  set(tracks, span, hint) {
    const numeric = tracks.flatMap(({ at, ...rest }) => (at ? [{ at, ...rest }] : []));
    this.#curves = numeric.map((track, n) => ({
      ...track,
      colour: `rgb(${colourOf(n)})`,
      readout: make("b"),
    }));
    this.#solo = null;
    this.#span = span;
    this.#hint = hint;
    part("legend").replaceChildren(...this.#curves.map((curve) => this.#entry(curve)));
    this.#draw();
  }

  /** @param {number} time */
  read(time) {
    for (const { at, readout } of this.#curves) {
      const value = at(time);
      readout.textContent = Number.isNaN(value) ? "–" : value.toFixed(Math.abs(value) < 10 ? 2 : 1);
    }
  }

  /** @param {Curve} curve */
  #entry(curve) {
    const { name, readout, colour } = curve;
    const entry = make(
      "button",
      { type: "button", title: name, ariaPressed: "false" },
      make("span", {}, name),
      readout,
    );
    entry.style.color = colour;
    entry.onclick = () => {
      this.#solo = this.#solo === curve ? null : curve;
      for (const each of part("legend").children) each.ariaPressed = String(each === entry && !!this.#solo);
      this.#draw();
    };
    return entry;
  }

  #draw() {
    const [pen, { clientWidth: width, clientHeight: height }] = [cleared(part("curves")), part("curves")];
    if (!this.#curves.length || !this.#span) {
      Object.assign(pen, { fillStyle: "#a0a6b4", font: "12px system-ui", textAlign: "center" });
      return pen.fillText(this.#hint, width / 2, height / 2 + 4);
    }
    for (const curve of this.#curves) {
      const { at, keys, colour } = curve;
      const values = Array.from({ length: width + 1 }, (_, x) => at((x / width) * this.#span));
      const known = values.filter(Number.isFinite);
      const [low, high] = [Math.min(...known), Math.max(...known)];
      const level = (/** @type {number} */ value) =>
        high - low > 1e-6 ? INSET + ((high - value) / (high - low)) * (height - 2 * INSET) : height / 2;
      const globalAlpha = this.#solo && this.#solo !== curve ? 0.15 : 1;
      Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: 1.5, globalAlpha });
      pen.beginPath();
      for (const [x, value] of values.entries()) if (Number.isFinite(value)) pen.lineTo(x, level(value));
      pen.stroke();
      for (const time of keys) {
        pen.beginPath();
        pen.arc((time / this.#span) * width, level(at(time)), KEY_RADIUS, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }
}
