// One playing instance of a model. It poses, and draws nothing, so it runs without a DOM.
import { resetPhysics, shiftSprings } from "./pose/physics.js";
import { wear } from "./pose/plan.js";
import { Pose } from "./pose/pose.js";
import { solve } from "./pose/solve.js";
import { checked, indexOf, unknown } from "./rig-checks.js";
import { boundsOf, frameOf, transformOf } from "./rig-frame.js";
import { Overrides } from "./rig-overrides.js";
import { Clip, Tracks } from "./tracks.js";
import { Mixer, UNPINNED } from "./tracks-mix.js";

/** @import { Model, RigEvent } from "./model/model.js" */

/**
 * @typedef {object} PlayOptions
 * @property {boolean} [loop] By default what the model declares, else true.
 * @property {number} [track] Higher tracks are mixed over lower ones. 0 by default.
 * @property {number} [mix] Seconds of crossfade. By default the model's, or none on an empty track.
 * @property {number} [alpha] Its strength, from 0 to 1.
 * @property {boolean} [additive] Adds to the lower tracks, in place of replacing them.
 * @property {number} [speed] 0 or more.
 */

/**
 * @typedef {object} RigEvents
 * @property {RigEvent & {animation: string, track: number}} event An event key was passed.
 * @property {{animation: string, track: number, interrupted: boolean}} complete An animation reached its
 *   end, or a loop's. It is `interrupted` if it was already fading out.
 */

/**
 * @typedef {Partial<Record<"x" | "y" | "rotation" | "scaleX" | "scaleY" | "shearX" | "shearY", number | null>>
 *   } BoneValues In the parent's space; angles are degrees.
 * @typedef {Partial<Record<"mix" | "softness" | "bend" | "mixRotate" | "mixX" | "mixY" | "mixScaleX"
 *   | "mixScaleY" | "mixShearY" | "position" | "spacing" | "inertia" | "strength" | "damping" | "mass" | "wind"
 *   | "gravity" | "time", number | null> & Record<"compress" | "stretch", boolean | null>>} ConstraintValues
 */

const SEEK_RATE = 60;
/** The most seconds of physics that one call works through. Springs have forgotten anything older. */
const PHYSICS_MEMORY = 10;
/** Seconds. Much further on, a double could no longer tell one frame from the next. */
const LONGEST = 1e9;
/** In frames: a seek this near to a whole frame is on it, but for rounding. */
const FRAME_SLACK = 1e-6;

export class Rig {
  #pose;
  #tracks;
  #mixer;
  #overrides;
  #savedSprings;
  /** @type {string[]} */
  #skins = [];
  /** @type {Record<keyof RigEvents, ((detail: any) => void)[]>} */
  #listeners = { event: [], complete: [] };
  #delivered = 0;
  #timeScale = 1;
  #paused = false;
  #holding = false;
  /** The pose does not show the latest overrides yet. */
  #stale = false;
  #disposed = false;

  /** @param {{model: Model}} assets @param {{skin?: string | string[] | null}} [options] */
  constructor(assets, { skin = null } = {}) {
    if (!assets?.model?.bones)
      throw new TypeError("a rig needs the assets that `await loadModel(...)` gives");
    /** @readonly */
    this.model = assets.model;
    this.#pose = new Pose(this.model);
    this.#tracks = new Tracks(this.model);
    this.#mixer = new Mixer(this.model);
    this.#overrides = new Overrides(this.model);
    this.#savedSprings = this.#pose.springs.slice();
    this.#wear(skin);
  }

  /** The arrays that renderers read. Always the same object. @internal */
  get pose() {
    this.#check();
    if (this.#stale) this.#show();
    return this.#pose;
  }

  /** The animation playing on the lowest track in use, or null. */
  get animation() {
    return this.#lowest()?.name ?? null;
  }

  /** Seconds into `animation`; a loop starts again from 0. */
  get time() {
    return this.#lowest()?.layer.time ?? 0;
  }

  /** How fast animations, fades and physics run: 0 or more. */
  get timeScale() {
    return this.#timeScale;
  }

  set timeScale(scale) {
    this.#timeScale = checked(scale, "timeScale", 0);
  }

  get paused() {
    return this.#paused || this.#holding;
  }

  get disposed() {
    return this.#disposed;
  }

  /** Fades to an animation now, and drops any queued on its track. @param {string} name @param {PlayOptions} [options] */
  play(name, options = {}) {
    this.#tracks.play(this.#clip(name, options), options.mix);
    this.#holding = false;
    this.#show();
  }

  /**
   * Plays an animation after the last on its track, so that the fade ends as that one next does. A positive
   * `delay` starts it that many seconds into that one instead; a negative one, that much sooner.
   * @param {string | null} name Null fades the track out.
   * @param {PlayOptions & {delay?: number}} [options]
   */
  queue(name, options = {}) {
    const delay = checked(options.delay ?? 0, "delay");
    this.#tracks.queue(this.#clip(name, options, name === null), options.mix, delay);
    this.#show();
  }

  /** Fades a track out, or all of them. @param {{track?: number, mix?: number}} [options] */
  stop({ track, mix } = {}) {
    this.#clip(null, { track, mix }, true);
    for (const { index } of this.#tracks.list) {
      if (index === (track ?? index)) this.#tracks.play(new Clip(this.model, -1, index), mix);
    }
    this.#holding = false;
    this.#show();
  }

  /** Moves on, poses, and then calls listeners. @param {number} dt Seconds; 0 unless positive and finite. */
  advance(dt) {
    this.#check();
    if (this.#paused || this.#holding) {
      if (this.#stale) this.#show();
      return;
    }
    const tracks = this.#tracks;
    const seconds = dt * this.#timeScale;
    tracks.seconds = seconds > 0 && seconds < Infinity ? Math.min(seconds, LONGEST) : 0;
    tracks.step();
    this.#step(true);
    if (tracks.firedLength > 0) this.#deliver();
  }

  /**
   * Puts every track's animation at a time, and ends fades. Physics is replayed from rest; nothing fires.
   * @param {number} time Seconds; less than 0 counts as 0.
   */
  seek(time) {
    this.#check();
    const end = Math.min(Math.max(checked(time, "time"), 0), LONGEST);
    const tracks = this.#tracks;
    const frames = end * SEEK_RATE;
    const last = Math.ceil(frames - FRAME_SLACK);
    const first = this.model.springCount ? Math.max(last - PHYSICS_MEMORY * SEEK_RATE, 0) : last;
    resetPhysics(this.#pose);
    for (let frame = first; frame <= last; frame++) {
      const share = frames - frame < -FRAME_SLACK ? frames - frame + 1 : 1;
      tracks.jump(frame < last ? frame / SEEK_RATE : end);
      tracks.seconds = frame > first ? share / SEEK_RATE : 0;
      if (frame === first) for (const { chain } of tracks.list) chain[0].layer.turns.fill(0);
      this.#step(false);
    }
  }

  /** Makes `advance` do nothing until `resume`. */
  pause() {
    this.#check();
    this.#paused = true;
  }

  resume() {
    this.#check();
    this.#paused = this.#holding = false;
  }

  /** Shows one moment of one animation alone, until `resume`, `play` or `stop`. @param {string} name */
  hold(name, time = 0) {
    const clip = this.#clip(name, {});
    if (checked(time, "time") >= clip.duration) clip.loop = false;
    this.#tracks.list.length = 0;
    this.#tracks.play(clip);
    this.#holding = true;
    this.seek(time);
  }

  /** Wears skins over the default one; later ones win. @param {string | string[] | null} skin */
  setSkin(skin) {
    this.#check();
    this.#wear(skin);
  }

  /**
   * Makes a slot show an attachment of the skin, whatever animations key.
   * @param {string} slot
   * @param {string | null} [name] Null hides the slot; leaving it out gives the slot back to the animations.
   */
  setAttachment(slot, name) {
    this.#check();
    const { slots, placeholders } = this.model;
    const index = indexOf(slots, slot, "slot");
    const found = placeholders.findIndex((each) => each[0] === index && each[1] === name);
    if (found < 0 && name !== null && name !== undefined) {
      const names = placeholders.flatMap((each) => (each[0] === index ? [each[1]] : []));
      throw unknown(`attachment of slot "${slot}"`, name, names);
    }
    const mixer = this.#mixer;
    mixer.pinned[index] = name === undefined ? UNPINNED : found;
    mixer.hasPins = mixer.pinned.some((each) => each !== UNPINNED);
    this.#show();
  }

  /** Overrides a bone's local values. Null gives one back, or all. @param {string} name @param {BoneValues | null} values */
  setBone(name, values) {
    this.#change();
    this.#overrides.setBone(name, values);
  }

  /**
   * Overrides a constraint's values. Null gives one back, or all. `mix` stands for all of its mixes.
   * @param {string} name @param {ConstraintValues | null} values
   */
  setConstraint(name, values) {
    this.#change();
    this.#overrides.setConstraint(name, values);
  }

  /**
   * Keeps an IK constraint's target, or a bone, at a world point, until given null. Each aim costs a pose.
   * @param {string} name @param {{x: number, y: number} | null} point
   */
  aim(name, point) {
    this.#change();
    this.#overrides.aim(name, point);
  }

  /**
   * Sets the vectors, y up, that each physics constraint's wind and gravity multiply.
   * @param {{wind?: [number, number], gravity?: [number, number]}} forces At first [1, 0] and [0, -1].
   */
  environment({ wind, gravity }) {
    this.#check();
    const { forces } = this.#pose;
    const given = [wind ?? forces, gravity ?? forces.subarray(2)].flatMap((each) => [each[0], each[1]]);
    forces.set(given.map((part) => checked(part, "each of the [x, y] of wind and gravity")));
  }

  /** Tells physics that the whole rig was carried this far, in units, y up. @param {number} dx @param {number} dy */
  moved(dx, dy) {
    this.#check();
    shiftSprings(this.#pose, checked(dx, "dx"), checked(dy, "dy"));
  }

  /** A bone's world transform, or null if the skin leaves it out. @param {string} name */
  bone(name) {
    const { pose } = this;
    const index = indexOf(this.model.bones, name, "bone");
    return pose.active[index] ? transformOf(pose, index) : null;
  }

  /** The box round what shows now, before clipping. It has no size if nothing does. */
  bounds() {
    return boundsOf(this.pose);
  }

  /** A snapshot of the pose as it stands. */
  liveFrame() {
    return frameOf(this.pose, this.time);
  }

  /** A snapshot of one animation alone, not looped, in this skin. It disturbs nothing. @param {string} name */
  posedFrame(name, time = 0) {
    const other = new Rig(this, { skin: this.#skins });
    other.#pose.forces.set(this.pose.forces);
    other.play(name, { loop: false });
    other.seek(time);
    return frameOf(other.#pose, time);
  }

  /**
   * Calls a listener at the end of each `advance` that passes such a moment. Returns a way to stop.
   * @template {keyof RigEvents} T
   * @param {T} type @param {(detail: RigEvents[T]) => void} listener
   */
  on(type, listener) {
    this.#check();
    if (typeof listener !== "function") throw new TypeError("a listener must be a function");
    this.off(type, listener);
    this.#listeners[type].push(listener);
    return () => this.off(type, listener);
  }

  /** @template {keyof RigEvents} T @param {T} type @param {(detail: RigEvents[T]) => void} listener */
  off(type, listener) {
    if (!Object.hasOwn(this.#listeners, type)) throw unknown("type of event", type, ["event", "complete"]);
    // A new array, since the old one may be being called.
    this.#listeners[type] = this.#listeners[type].filter((each) => each !== listener);
  }

  /** Drops animations and listeners. Any further use throws, but for `off` and `dispose`. */
  dispose() {
    this.#disposed = true;
    this.#listeners = { event: [], complete: [] };
    this.#tracks = new Tracks(this.model);
  }

  #check() {
    if (this.#disposed) throw new Error("this rig has been disposed");
  }

  /** Overrides often change on each frame, so posing is left to the `advance` that follows. */
  #change() {
    this.#check();
    this.#stale = true;
  }

  #lowest() {
    const { list } = this.#tracks;
    return list.length > 0 ? list[0].chain[list[0].chain.length - 1] : null;
  }

  /** @param {string | string[] | null} skin */
  #wear(skin) {
    const names = [skin ?? []].flat();
    wear(
      this.#pose,
      names.map((name) => indexOf(this.model.skins, name, "skin")),
    );
    this.#skins = names;
    this.#show();
  }

  /** @param {string | null} name @param {PlayOptions} options */
  #clip(name, { loop, track = 0, mix = 0, alpha = 1, additive = false, speed = 1 }, empty = false) {
    this.#check();
    const { animations } = this.model;
    const index = empty ? -1 : indexOf(animations, name, "animation");
    if (!Number.isInteger(track) || track < 0) throw new RangeError(`track must be 0, 1, 2..., not ${track}`);
    checked(mix, "mix", 0);
    const clip = new Clip(this.model, index, track);
    clip.loop = !empty && Boolean(loop ?? animations[index].loop ?? true);
    clip.additive = Boolean(additive);
    clip.alpha = checked(alpha, "alpha", 0, 1);
    clip.speed = checked(speed, "speed", 0);
    return clip;
  }

  /** Poses, `tracks.seconds` after the last step. @param {boolean} fire Whether events count. */
  #step(fire) {
    const aims = this.#overrides.aims.length;
    for (let count = 0; count < aims; count++) this.#rehearse(count);
    this.#mixer.mix(this.#pose, this.#tracks, true);
    this.#overrides.apply(this.#pose, aims);
    solve(this.#pose, Math.min(this.#tracks.seconds, PHYSICS_MEMORY));
    this.#tracks.finishStep(fire);
    this.#stale = false;
  }

  /** Brings the pose up to date between steps. */
  #show() {
    for (let count = 0; count <= this.#overrides.aims.length; count++) this.#rehearse(count);
    this.#stale = false;
  }

  /**
   * Poses with no effect on later steps. An aim needs this first, to find where its bone's parent will be.
   * @param {number} aims How many to apply.
   */
  #rehearse(aims) {
    const pose = this.#pose;
    this.#savedSprings.set(pose.springs);
    this.#mixer.mix(pose, this.#tracks, false);
    this.#overrides.apply(pose, aims);
    solve(pose, 0);
    pose.springs.set(this.#savedSprings);
  }

  /** A listener may call anything, `advance` too. If one throws, later events wait for the next step. */
  #deliver() {
    const tracks = this.#tracks;
    while (this.#delivered < tracks.firedLength) {
      const clip = /** @type {Clip} */ (tracks.fired[this.#delivered++]);
      const event = tracks.fired[this.#delivered++];
      const type = event ? "event" : "complete";
      const listeners = this.#listeners[type];
      if (listeners.length === 0) continue;
      const detail = {
        ...(event ?? { interrupted: clip.wasLeaving }),
        animation: clip.name,
        track: clip.track,
      };
      for (const listener of listeners) if (this.#listeners[type].includes(listener)) listener(detail);
    }
    this.#delivered = tracks.firedLength = 0;
  }
}
