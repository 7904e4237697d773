// The page that `bonesmith web` writes: a player, and the controls in page.html.
import { fit, reachOf } from "../fit.js";
import { loadModel } from "../load.js";
import { RigPlayer } from "../player.js";
import { cleared, drawBones, drawMeshes } from "./overlay.js";

/** @import { Assets } from "../load.js" */

/** Seconds: one press of an arrow key, and the most that a stalled frame counts for. */
const [KEY_STEP, LONGEST_STEP] = [1 / 30, 0.1];

/** @param {string} id @returns {any} */
const part = (id) => document.getElementById(id);
/** @param {string} id */
const isOn = (id) => part(id).ariaPressed === "true";
/** @param {string} message */
const notify = (message) => part("notice").append(`${message}\n`);
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

class Viewer {
  /** @param {Assets} assets @param {{animation: string | null, skin: string | null}} first */
  constructor(assets, first) {
    this.assets = assets;
    const hasWebGl = document.createElement("canvas").getContext("webgl2") !== null;
    const report = (/** @type {{message: string}} */ { message }) => notify(message);
    this.player = new RigPlayer(part("rig"), assets, { mode: hasWebGl ? "canvas" : "dom", report });
    this.box = reachOf(assets, null);
    this.frame = { x: 0, y: 0, scale: 1 };
    this.duration = 0;
    this.isPlaying = false;
    this.lastTick = 0;
    const { bones, slots, animations, skins } = assets.model;
    const facts = [
      counted(bones.length, "bone"),
      counted(slots.length, "slot"),
      counted(animations.length, "animation"),
    ];
    part("facts").textContent = facts.join(" · ");
    fill(part("animation"), [...animations.map(({ name }) => name), "Setup pose"], first.animation);
    fill(
      part("skin"),
      skins.map(({ name }) => name),
      first.skin,
    );
    part("skin").parentElement.hidden = skins.length < 2;
    this.listen();
    this.choose();
    this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    requestAnimationFrame((now) => this.tick(now));
  }

  listen() {
    part("animation").onchange = () => this.choose();
    part("skin").onchange = () => this.choose(this.time());
    part("speed").onchange = () => {
      this.player.timeScale = Number(part("speed").value);
    };
    part("play").onclick = () => this.setPlaying(!this.isPlaying);
    part("scrubber").oninput = () => this.stopAt(part("scrubber").valueAsNumber * this.duration);
    for (const id of ["bones", "meshes", "dark"]) {
      part(id).onclick = () => {
        part(id).ariaPressed = String(!isOn(id));
        part("stage").dataset.backdrop = isOn("dark") ? "dark" : "light";
        this.show();
      };
    }
    addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.refit()).observe(part("stage"));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target } = event;
    if (target instanceof HTMLSelectElement || event.altKey || event.metaKey || event.ctrlKey) return;
    if (key === " " && !(target instanceof HTMLButtonElement)) this.setPlaying(!this.isPlaying);
    else if (key === "ArrowLeft") this.stopAt(this.time() - KEY_STEP);
    else if (key === "ArrowRight") this.stopAt(this.time() + KEY_STEP);
    else return;
    event.preventDefault();
  }

  /** Shows what the pickers say, `time` seconds in. */
  choose(time = 0) {
    const animation = this.assets.animations[part("animation").selectedIndex];
    const skin = this.assets.skins[part("skin").selectedIndex]?.name ?? null;
    this.player.setSkin(skin);
    if (animation) this.player.play(animation.name, { loop: true, mix: 0 });
    else this.player.stop({ mix: 0 });
    this.player.seek(time);
    this.duration = animation?.duration ?? 0;
    part("scrubber").disabled = !this.duration;
    part("marks").replaceChildren(...(animation?.events ?? []).map((event) => mark(event, this.duration)));
    this.box = reachOf(this.assets, animation?.name ?? null, skin);
    this.refit();
  }

  refit() {
    const { clientWidth, clientHeight } = part("stage");
    this.frame = fit(part("rig"), this.box, clientWidth, clientHeight);
    this.player.renderer.syncPixelRatio();
    this.show();
  }

  /** Seconds into the loop. */
  time() {
    return this.duration ? this.player.time % this.duration : 0;
  }

  /** @param {number} time */
  stopAt(time) {
    this.setPlaying(false);
    // Just short of the end, which a loop would show as its start.
    this.player.seek(Math.max(0, Math.min(time, this.duration - 1e-6)));
    this.show();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    part("play").ariaLabel = isPlaying ? "Pause" : "Play";
  }

  /** @param {number} now */
  tick(now) {
    if (this.isPlaying && this.lastTick) {
      this.player.advance(Math.min((now - this.lastTick) / 1000, LONGEST_STEP));
      this.show();
    }
    this.lastTick = now;
    requestAnimationFrame((next) => this.tick(next));
  }

  show() {
    this.player.draw();
    part("scrubber").value = this.duration ? this.time() / this.duration : 0;
    part("clock").value = `${this.time().toFixed(2)} / ${this.duration.toFixed(2)} s`;
    part("overlay").hidden = !isOn("bones") && !isOn("meshes");
    if (part("overlay").hidden) return;
    const pen = cleared(part("overlay"));
    if (isOn("meshes")) drawMeshes(pen, this.player.pose, this.frame);
    if (isOn("bones")) drawBones(pen, this.player.pose, this.frame);
  }
}

/** @param {HTMLSelectElement} select @param {string[]} names @param {string | null} chosen */
function fill(select, names, chosen) {
  select.append(...names.map((name) => new Option(name)));
  select.selectedIndex = Math.max(0, chosen === null ? 0 : names.indexOf(chosen));
}

/** @param {{name: string, time: number}} event @param {number} duration */
function mark({ name, time }, duration) {
  const element = Object.assign(document.createElement("span"), { title: `${name} at ${time.toFixed(2)} s` });
  element.style.left = `${duration ? (100 * time) / duration : 0}%`;
  return element;
}

const { model, images, ...first } = JSON.parse(part("content").textContent);
const urls = new Map(images);
loadModel({ json: model, imageUrl: (path) => urls.get(path) })
  .then((assets) => new Viewer(assets, first))
  .catch((error) => notify(error.message));
