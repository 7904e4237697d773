// The rig beside or under its reference, through one camera.
import { reachOf } from "../../web/js/fit.js";
import { cleared, drawBones, drawMeshes } from "../../web/js/page/overlay.js";
import { isOn, part } from "./dom.js";
import { Figure } from "./figure.js";
import { listen } from "./gestures.js";
import { drawClick, drawPin, drawTarget } from "./highlights.js";
import { bonesAt, endsOf, slotsAt } from "./picking.js";
import { bonesOf, colourOf, drawWeights } from "./weights.js";

/** @import { Box } from "../../web/js/model/model.js" */
/** @import { Point } from "./api.js" */
/** @import { View } from "./figure.js" */
/** @import { Reference } from "./references.js" */
/** @import { Review } from "./review.js" */

const LAYOUTS = ["beside", "over", "difference"];
/** CSS pixels from a bone within which a click is on it. */
const BONE_REACH = 8;
/** How much larger, or smaller, than the framed rig the camera may make it. */
const MOST_ZOOM = 40;
const HIPS = /^(hips?|pelvis)$/i;

export class Stage {
  #review;
  #figure;
  #layout = "beside";
  /** Round the whole animation. @type {Box} */
  #reach = { x: 0, y: 0, width: 1, height: 1 };
  /** Where a person has put the camera; null frames the rig. @type {Box | null} */
  #camera = null;
  /** Where they have put a loose source. @type {Map<Reference, Box>} */
  #homes = new Map();
  /** @type {Reference | null} */
  #reference = null;
  /** @type {View} */
  #view = viewOf(this.#reach, 1, 1);
  #isDue = false;

  /** @param {Review} review */
  constructor(review) {
    this.#review = review;
    this.#figure = new Figure(review.build.assets);
    review.on(["shot"], () => this.#cue());
    review.on(["time", "target"], () => this.#draw());
    review.on(["feedback"], () => this.#redraw());
    for (const id of ["bones", "meshes", "weights", "dark"]) {
      part(id).onclick = () => {
        part(id).ariaPressed = String(!isOn(id));
        this.#arrange();
      };
    }
    for (const layout of LAYOUTS) part(layout).onclick = () => this.#arrange(layout);
    part("mix").oninput = part("offset").oninput = () => this.#arrange();
    part("refit").onclick = () => this.#look(null);
    for (const pane of [part("ours"), part("theirs")]) {
      listen(pane, {
        click: (x, y) => pane.id === "ours" && this.#pick(this.#world(x, y)),
        drag: (dx, dy, shift) => this.#drag(dx, dy, shift),
        zoom: (factor, x, y, shift) => this.#zoom(factor, this.#world(x, y), shift),
      });
    }
    new ResizeObserver(() => this.#look(this.#camera)).observe(part("ours"));
  }

  get pose() {
    return this.#figure.player.pose;
  }

  nextLayout() {
    this.#arrange(LAYOUTS[(LAYOUTS.indexOf(this.#layout) + 1) % LAYOUTS.length]);
  }

  #cue() {
    const { build, animation, skin, leadIn, reference } = this.#review;
    if (this.#figure.assets !== build.assets) {
      this.#figure.dispose();
      this.#figure = new Figure(build.assets);
    }
    part("rig").replaceChildren(this.#figure.element);
    this.#figure.cue(animation, skin, leadIn);
    this.#reach = reachOf(build.assets, animation, skin);
    if (reference !== this.#reference) {
      this.#reference?.rest?.();
      this.#reference = reference;
      part("other").replaceChildren(reference?.element ?? "");
      part("offset").value = 0;
    }
    reference?.cue?.(this.#review);
    this.#arrange();
  }

  #arrange(chosen = this.#layout) {
    const [reference, other] = [this.#reference, part("other")];
    const layout = reference ? chosen : "alone";
    this.#layout = chosen;
    for (const each of LAYOUTS) part(each).ariaPressed = String(each === chosen);
    Object.assign(part("stage").dataset, { layout, backdrop: isOn("dark") ? "dark" : "light" });
    const [red, green, blue, alpha] = reference?.background ?? [];
    part("stage").style.setProperty("--ground", alpha ? `rgb(${red} ${green} ${blue})` : "");
    part("stage").style.setProperty("--mix", part("mix").value);
    const next = layout === "beside" ? part("theirs-name") : part("heat");
    if (other.nextElementSibling !== next) next.before(other);
    part("theirs-name").textContent = reference?.name ?? "";
    part("layouts").hidden = !reference;
    part("mix").parentElement.hidden = layout !== "over";
    part("offset").parentElement.hidden = !reference;
    this.#look(this.#camera);
  }

  /** @param {Box | null} camera */
  #look(camera) {
    this.#camera = camera;
    const { clientWidth, clientHeight } = part("ours");
    this.#view = viewOf(camera ?? this.#reach, clientWidth || 1, clientHeight || 1);
    this.#draw();
  }

  /** For what may happen many times between two of the screen's frames. */
  #redraw = () => {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#draw();
    });
  };

  #draw() {
    const [{ time, isPlaying }, view, home] = [this.#review, this.#view, this.#home()];
    this.#figure.draw(time, view, isPlaying);
    const { pose } = this;
    const middle = (/** @type {Box} */ box) => box.x + box.width / 2;
    const hips = pose.model.bones.findIndex(({ name }) => HIPS.test(name));
    this.#reference?.draw({
      time: time + (part("offset").valueAsNumber || 0),
      speed: isPlaying ? Number(part("speed").value) : 0,
      view,
      home,
      hips: middle(home) + (hips < 0 ? 0 : endsOf(pose, hips)[0][0] - middle(this.#reach)),
      redraw: this.#redraw,
    });
    this.#drawWeights();
    this.#drawMarks();
  }

  #drawWeights() {
    const [{ target, reference }, { pose }] = [this.#review, this];
    const isUnder = reference && this.#layout !== "beside";
    /** @type {(string | Node)[]} */
    let words = [isUnder ? `This build, under ${reference.name}` : "This build"];
    part("heat").hidden = !isOn("weights");
    if (isOn("weights")) {
      const slot =
        target.kind === "slot" ? pose.model.slots.findIndex(({ name }) => name === target.name) : -1;
      if (!drawWeights(cleared(part("heat")), pose, this.#view, target)) words = ["No weighted mesh here"];
      else if (target.kind === "bone") words = [`Weight of ${target.name}: blue 0, red 1`];
      else if (slot >= 0)
        words = bonesOf(pose, slot).map((bone) => swatch(pose.model.bones[bone].name, bone));
    }
    part("ours-name").replaceChildren(...words);
  }

  #drawMarks() {
    const { target, click, frame, fps, comments, build, isPlaying } = this.#review;
    const [pen, { pose }, view] = [cleared(part("overlay")), this, this.#view];
    if (isOn("meshes")) drawMeshes(pen, pose, view);
    if (isOn("bones")) drawBones(pen, pose, view);
    drawTarget(pen, pose, view, target);
    if (isPlaying) return;
    if (click?.frame === frame) drawClick(pen, view, click.point);
    for (const { id, context, category, sourceHash, resolved } of comments) {
      const isHere = sourceHash === build.hash && Math.round((context.frame / context.fps) * fps) === frame;
      if (isHere && context.point && !resolved) drawPin(pen, view, context.point, id, category);
    }
  }

  /** Another click on the same spot takes the next part down. @param {Point} point */
  #pick(point) {
    const [review, reach] = [this.#review, BONE_REACH / this.#view.scale];
    const bones = isOn("bones") ? bonesAt(this.pose, point, reach) : [];
    const parts = [...bones, ...slotsAt(this.pose, review.build.assets.images, point)];
    const { click, target } = review;
    const isAgain = click && Math.hypot(point[0] - click.point[0], point[1] - click.point[1]) < reach;
    const at = isAgain
      ? parts.findIndex(({ kind, name }) => kind === target.kind && name === target.name)
      : -1;
    review.stopAt(review.frame);
    review.choose(parts[(at + 1) % parts.length] ?? { kind: "rig", name: "" }, point);
  }

  /** @param {number} dx @param {number} dy @param {boolean} shift */
  #drag(dx, dy, shift) {
    const { box, scale } = this.#view;
    const moved = (/** @type {Box} */ { x, y, ...size }, /** @type {number} */ by) => ({
      ...size,
      x: x + (by * dx) / scale,
      y: y - (by * dy) / scale,
    });
    if (shift) this.#place(moved(this.#home(), 1));
    else this.#look(moved(box, -1));
  }

  /** @param {number} factor @param {Point} centre @param {boolean} shift */
  #zoom(factor, centre, shift) {
    if (shift) return this.#place(scaled(this.#home(), factor, centre));
    const box = scaled(this.#view.box, 1 / factor, centre);
    const zoom = Math.max(this.#reach.width / box.width, this.#reach.height / box.height);
    if (factor > 1 ? zoom < MOST_ZOOM : zoom > 1 / MOST_ZOOM) this.#look(box);
  }

  #home() {
    return (this.#reference && this.#homes.get(this.#reference)) ?? this.#reach;
  }

  /** @param {Box} home */
  #place(home) {
    if (this.#reference?.isLoose) this.#homes.set(this.#reference, home);
    this.#draw();
  }

  /** @param {number} x @param {number} y @returns {Point} */
  #world(x, y) {
    const view = this.#view;
    return [(x - view.x) / view.scale, (view.y - y) / view.scale];
  }
}

/** Centres `box` in a pane. @param {Box} box @param {number} width @param {number} height @returns {View} */
function viewOf(box, width, height) {
  const scale = Math.min(width / box.width, height / box.height);
  const x = Math.round(width / 2 - (box.x + box.width / 2) * scale);
  const y = Math.round(height / 2 + (box.y + box.height / 2) * scale);
  const whole = { x: -x / scale, y: (y - height) / scale, width: width / scale, height: height / scale };
  return { box: whole, width, height, x, y, scale };
}

/** @param {Box} box @param {number} factor @param {Point} centre */
function scaled({ x, y, width, height }, factor, [aboutX, aboutY]) {
  return {
    x: aboutX + (x - aboutX) * factor,
    y: aboutY + (y - aboutY) * factor,
    width: width * factor,
    height: height * factor,
  };
}

/** @param {string} name @param {number} bone */
function swatch(name, bone) {
  const element = Object.assign(document.createElement("b"), { textContent: name });
  element.style.color = `rgb(${colourOf(bone)})`;
  return element;
}
