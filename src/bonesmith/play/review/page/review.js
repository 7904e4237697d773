// What is on show and what is chosen. The parts of the page meet here, and nowhere else.
import { clamp } from "./dom.js";

/** @import { Build, Comment, Feedback, Finding, Point, Setup, Target } from "./api.js" */
/** @import { Reference } from "./references.js" */

/**
 * "shot" is the build, animation, skin or reference; "time" is also playing and the range.
 * @typedef {"shot" | "time" | "target" | "feedback" | "findings"} Topic
 */

/** Seconds for which a loop plays before frame 0, so that its springs move as they will in a game. */
const SETTLING = 3;
/** In frames. Durations are float32, so one of a whole number of frames is just off it. */
const SLACK = 1e-3;

export class Review {
  /** @type {[Topic[], () => void][]} */
  #listeners = [];
  /** Null for the setup pose. @type {string | null} */
  animation = null;
  /** @type {string | null} */
  skin = null;
  /** @type {Reference | null} */
  reference = null;
  /** Seconds; on a frame, unless playing. */
  time = 0;
  isPlaying = false;
  /** The first and last frames that play, and that a comment is about. @type {[number, number] | null} */
  range = null;
  /** @type {Target} */
  target = { kind: "rig", name: "" };
  /** Where and on which frame the target was clicked. @type {{point: Point, frame: number} | null} */
  click = null;
  /** Null while the file cannot be read. @type {Feedback | null} */
  feedback = null;
  /** Text until `lint` has answered. @type {Finding[] | string} */
  findings = [];
  fps = 1;

  /** @param {Setup} setup @param {Build} build */
  constructor(setup, build) {
    this.setup = setup;
    this.build = build;
  }

  /** @param {Topic[]} topics @param {() => void} listener */
  on(topics, listener) {
    this.#listeners.push([topics, listener]);
  }

  /** @param {Topic} topic */
  changed(topic) {
    for (const [topics, listener] of this.#listeners) if (topics.includes(topic)) listener();
  }

  get model() {
    return this.build.assets.model;
  }

  get clip() {
    return this.model.animations.find(({ name }) => name === this.animation);
  }

  get duration() {
    return this.clip?.duration ?? 0;
  }

  /** The first frame that is at the end or past it. */
  get lastFrame() {
    return Math.max(Math.ceil(this.duration * this.fps - SLACK), 0);
  }

  get frame() {
    return this.frameAt(this.time);
  }

  /** Whole cycles, in seconds. Frames that say how they were drawn are matched instead. */
  get leadIn() {
    const { duration } = this;
    if (!this.model.springCount || !(duration > 0)) return 0;
    const wanted = this.reference?.leadIn ?? (this.clip?.loop ? Math.max(SETTLING, duration) : 0);
    return Math.round(wanted / duration) * duration;
  }

  /** Those on the animation on show. */
  get comments() {
    return (this.feedback?.feedback ?? []).filter(({ context }) => context.animation === this.animation);
  }

  /** @param {number} seconds */
  frameAt(seconds) {
    return clamp(Math.round(seconds * this.fps), 0, this.lastFrame);
  }

  /**
   * Whatever the build lacks gives way to something that it has.
   * @param {Partial<Pick<Review, "build" | "animation" | "skin" | "reference">>} choice
   */
  show(choice) {
    const [animation, fps] = [this.animation, this.fps];
    Object.assign(this, choice);
    const { animations, skins, bones, slots } = this.model;
    if (this.animation !== null && !this.clip) this.animation = animations[0]?.name ?? null;
    if (!skins.some(({ name }) => name === this.skin)) this.skin = this.build.skin;
    const parts = this.target.kind === "bone" ? bones : slots;
    if (!parts.some(({ name }) => name === this.target.name)) this.target = { kind: "rig", name: "" };
    this.reference = this.chooseReference(this.animation !== animation && !("reference" in choice));
    this.fps = this.setup.fps ?? this.reference?.fps ?? this.build.fps;
    if (this.animation !== animation) Object.assign(this, { time: 0, range: null });
    const [first, last] = this.range?.map((frame) => this.frameAt(frame / fps)) ?? [];
    if (this.range) this.range = [first, last];
    this.click = null;
    this.time = this.frame / this.fps;
    this.changed("shot");
  }

  /** Replaced by whatever holds the references. @type {(isNewAnimation: boolean) => Reference | null} */
  chooseReference = () => null;

  /** Pauses on a frame. @param {number} frame */
  stopAt(frame) {
    this.isPlaying = false;
    this.time = clamp(frame, 0, this.lastFrame) / this.fps;
    this.changed("time");
  }

  /** Steps round the ends. @param {number} frames */
  step(frames) {
    const count = this.lastFrame + 1;
    this.stopAt((((this.frame + frames) % count) + count) % count);
  }

  togglePlaying() {
    if (this.isPlaying) return this.stopAt(this.frame);
    this.isPlaying = this.lastFrame > 0;
    this.changed("time");
  }

  /** Plays on, round the range if there is one. @param {number} seconds */
  advance(seconds) {
    const [start, end] = this.range?.map((frame) => frame / this.fps) ?? [];
    const [from, to] = end > start ? [start, end] : [0, this.duration];
    const time = Math.max(this.time + seconds, from);
    this.time = to > from ? from + ((time - from) % (to - from)) : 0;
    this.changed("time");
  }

  /** @param {[number, number] | null} range */
  setRange(range) {
    this.range = range && [Math.min(...range), Math.max(...range)];
    this.changed("time");
  }

  /** @param {Target} target @param {Point | null} [point] */
  choose(target, point = null) {
    this.target = target;
    this.click = point && { point, frame: this.frame };
    this.changed("target");
  }

  /** Shows what a comment was about, as far as this build still has it. @param {Comment} comment */
  revisit({ context, target, frameStart, frameEnd, sourceHash }) {
    this.target = target;
    this.show({ animation: context.animation, skin: context.skin });
    const [first, last, frame] = [frameStart, frameEnd, context.frame].map((each) =>
      this.frameAt(each / context.fps),
    );
    this.setRange(last > first ? [first, last] : null);
    this.stopAt(frame);
    this.choose(this.target, sourceHash === this.build.hash ? context.point : null);
  }

  /** @param {Finding} finding */
  examine({ time, slots, bone }) {
    this.stopAt(this.frameAt(time));
    if (slots.length) this.choose({ kind: "slot", name: slots[0] });
    else this.choose(bone === null ? { kind: "rig", name: "" } : { kind: "bone", name: bone });
  }
}
