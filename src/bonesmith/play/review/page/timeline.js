// The transport, the scrubber, and the lanes of comments, findings and keys under it.
import { tracksOf } from "./channels.js";
import { Curves } from "./curves.js";
import { clamp, make, part } from "./dom.js";

/** @import { Review } from "./review.js" */
/** @import { Stage } from "./stage.js" */

/** CSS pixels between two of the ruler's numbers, at least. */
const NUMBER_GAP = 44;
/** Seconds: the most that a stalled frame counts for. Long, so that a slow screen keeps up with a video. */
const LONGEST_STEP = 0.5;

export class Timeline {
  #review;
  #stage;
  #curves = new Curves();
  /** The frames on which the chosen part has keys, rising. @type {number[]} */
  #keys = [];
  #isTicking = false;

  /** @param {Review} review @param {Stage} stage */
  constructor(review, stage) {
    this.#review = review;
    this.#stage = stage;
    review.on(["shot"], () => this.#rule());
    review.on(["shot", "target"], () => this.#markKeys());
    review.on(["shot", "feedback", "findings"], () => this.#markNotes());
    review.on(["shot", "time", "target"], () => this.#follow());
    part("play").onclick = () => review.togglePlaying();
    part("back").onclick = () => review.step(-1);
    part("forward").onclick = () => review.step(1);
    part("scrubber").oninput = () => review.stopAt(part("scrubber").valueAsNumber);
    part("mark-in").onclick = () => {
      const end = review.range?.[1] ?? -1;
      review.setRange([review.frame, end < review.frame ? review.lastFrame : end]);
    };
    part("mark-out").onclick = () => {
      const start = review.range?.[0] ?? Infinity;
      review.setRange([start > review.frame ? 0 : start, review.frame]);
    };
    part("unmark").onclick = () => review.setRange(null);
    this.#listenToLanes();
    new ResizeObserver(() => this.#rule()).observe(part("lanes"));
    review.on(["time"], () => {
      if (review.isPlaying && !this.#isTicking) this.#playFrom(performance.now());
    });
  }

  /** Stops on the chosen part's next key, or the one before. @param {1 | -1} way */
  jump(way) {
    const { frame } = this.#review;
    const ahead = this.#keys.filter((key) => (key - frame) * way > 0);
    if (ahead.length) this.#review.stopAt(ahead[way > 0 ? 0 : ahead.length - 1]);
  }

  /** Dragging anywhere scrubs. With Shift, it marks a range. */
  #listenToLanes() {
    const [review, lanes] = [this.#review, /** @type {HTMLElement} */ (part("lanes"))];
    let anchor = 0;
    const frameOf = (/** @type {PointerEvent} */ { clientX }) => {
      const { left, width } = lanes.getBoundingClientRect();
      return review.frameAt(((clientX - left) / width) * (review.lastFrame / review.fps));
    };
    lanes.onpointerdown = (event) => {
      if (event.button || event.target instanceof HTMLButtonElement) return;
      lanes.setPointerCapture(event.pointerId);
      anchor = frameOf(event);
      review.stopAt(anchor);
    };
    lanes.onpointermove = (event) => {
      if (!lanes.hasPointerCapture(event.pointerId)) return;
      if (event.shiftKey) review.setRange([anchor, frameOf(event)]);
      review.stopAt(frameOf(event));
    };
  }

  /** @param {number} now Milliseconds. */
  #playFrom(now) {
    this.#isTicking = true;
    requestAnimationFrame((next) => {
      this.#isTicking = false;
      if (!this.#review.isPlaying) return;
      this.#playFrom(next);
      this.#review.advance(clamp((next - now) / 1000, 0, LONGEST_STEP) * Number(part("speed").value));
    });
  }

  /**
   * Puts an element at a frame, or over a run of them.
   * @template {HTMLElement} T @param {T} element @param {number} first @param {number} [last]
   */
  #placed(element, first, last = first) {
    const share = (/** @type {number} */ frame) => Math.min(frame / (this.#review.lastFrame || 1), 1);
    element.style.left = `${100 * share(first)}%`;
    element.style.setProperty("--span", `${100 * (share(last) - share(first))}%`);
    return element;
  }

  #rule() {
    const { lastFrame, clip, fps } = this.#review;
    const least = Math.max((NUMBER_GAP * lastFrame) / (part("lanes").clientWidth || 1), 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((times) => times * power).find((each) => each >= least) ?? power;
    const numbers = Array.from({ length: Math.floor(lastFrame / step) + 1 }, (_, n) =>
      this.#placed(make("span", {}, String(n * step)), n * step),
    );
    const events = (clip?.events ?? []).map(({ name, time }) =>
      this.#placed(make("i", { title: `Event ${name}` }), time * fps),
    );
    part("ruler").replaceChildren(...numbers, ...events);
    part("scrubber").max = lastFrame;
  }

  #markKeys() {
    const review = this.#review;
    const { target, animation, lastFrame, fps } = review;
    const tracks = tracksOf(this.#stage.pose, animation, target);
    const frames = new Set(tracks.flatMap(({ keys }) => keys.map((time) => review.frameAt(time))));
    this.#keys = [...frames].sort((one, other) => one - other);
    part("key-marks").replaceChildren(...this.#keys.map((frame) => this.#placed(make("i"), frame)));
    if (target.kind === "rig") this.#curves.set([], 0, "Click a part to see its curves");
    else this.#curves.set(tracks, lastFrame / fps, `No curve of its own moves ${target.name} here`);
  }

  #markNotes() {
    const review = this.#review;
    const { fps, findings, build } = review;
    /** @param {string} text @param {string} title @param {string} className @param {() => void} onclick */
    const mark = (text, title, className, onclick) =>
      make("button", { type: "button", title, ariaLabel: title, className, onclick }, text);
    const notes = review.comments
      .filter(({ resolved }) => !resolved)
      .map((comment) => {
        const { id, summary, category, context, frameStart, frameEnd, sourceHash } = comment;
        const kind = sourceHash === build.hash ? category : `${category} earlier`;
        const element = mark(id.slice(1), `${id}: ${summary}`, kind, () => review.revisit(comment));
        return this.#placed(element, (frameStart / context.fps) * fps, (frameEnd / context.fps) * fps);
      });
    part("note-marks").replaceChildren(...notes);
    const faults = (Array.isArray(findings) ? findings : []).map((finding) => {
      const element = mark("!", finding.message, finding.severity, () => review.examine(finding));
      return this.#placed(element, review.frameAt(finding.time));
    });
    part("lint-marks").replaceChildren(...faults);
  }

  #follow() {
    const { time, frame, lastFrame, fps, range, isPlaying } = this.#review;
    this.#placed(part("playhead"), time * fps);
    if (range) this.#placed(part("range"), ...range);
    part("range").hidden = part("unmark").disabled = !range;
    part("scrubber").value = frame;
    part("frame").textContent = frame;
    part("seconds").textContent = ` / ${lastFrame} · ${time.toFixed(2)} s · ${Number(fps.toFixed(2))} fps`;
    part("play").ariaLabel = isPlaying ? "Pause" : "Play";
    this.#curves.read(time);
  }
}
