// What the rig can be compared with: frames, a video, a pose clip or another build.
import { cleared } from "../../web/js/page/overlay.js";
import { address, ask } from "./api.js";
import { make, toast } from "./dom.js";
import { Figure } from "./figure.js";

/** @import { Box } from "../../web/js/model/model.js" */
/** @import { Build, Source } from "./api.js" */
/** @import { View } from "./figure.js" */
/** @import { Review } from "./review.js" */

/**
 * @typedef {object} Moment
 * @property {number} time Seconds into the reference.
 * @property {number} speed 0 while paused.
 * @property {View} view
 * @property {Box} home Where a source goes if it does not say: round the rig, or where it was dragged to.
 * @property {number} hips The world x that a pose clip follows.
 * @property {() => void} redraw For when something has loaded.
 *
 * @typedef {object} Reference
 * @property {string} name
 * @property {HTMLElement} element
 * @property {(moment: Moment) => void} draw
 * @property {(string | null)[] | null} [animations] Those that it goes with; by default, all.
 * @property {boolean} [isLoose] It states no place in the world, so a person may move it.
 * @property {number} [fps]
 * @property {number | null} [leadIn]
 * @property {number[] | null} [background] RGBA bytes.
 * @property {(review: Review) => void} [cue] The shot has changed.
 * @property {() => void} [rest] It is no longer on show.
 * @property {() => void} [dispose]
 */

const [FRAMES_AHEAD, FRAMES_HELD] = [8, 600];
/** Seconds by which a playing video may stray before it is put right, which makes it stutter. */
const DRIFT = 0.12;
/** Seconds. At a frame's very start, a browser may show the one before. */
const INTO_FRAME = 0.002;
const SIDES = new Map([
  ["l", "#0a9fd8"],
  ["r", "#f0801a"],
]);

/** @param {Source} source @param {number} index @returns {Reference} */
export function sourceReference(source, index) {
  const own = { frames, video, pose }[source.kind](source, index);
  return { ...source, isLoose: !source.box, ...own };
}

/** @param {string} name @param {Build} build @returns {Reference} */
export function buildReference(name, build) {
  const figure = new Figure(build.assets);
  const { skins, animations } = build.assets;
  return {
    name,
    element: figure.element,
    cue({ animation, skin, leadIn }) {
      figure.cue(animation, skins.some((each) => each.name === skin) ? skin : build.skin, leadIn);
      if (animation !== null && !animations.some((each) => each.name === animation))
        toast(`${name} has no "${animation}", so its setup pose is shown`);
    },
    draw: ({ time, view, speed }) => figure.draw(Math.max(time, 0), view, speed > 0),
    dispose: () => figure.dispose(),
  };
}

/** @param {Source} source @param {number} index */
function frames({ indices = [], fps = 1, box, name }, index) {
  const element = make("canvas", { className: "layer" });
  /** In order of last use. @type {Map<number, HTMLImageElement>} */
  const held = new Map();
  /** @type {HTMLImageElement | undefined} */
  let shown;

  /** @param {number} frame @param {() => void} onload */
  function image(frame, onload) {
    const onerror = () => toast(`Frame ${frame} of ${name} cannot be read`);
    const found =
      held.get(frame) ?? make("img", { src: address("source", { index, frame }), onload, onerror });
    held.delete(frame);
    held.set(frame, found);
    if (held.size > FRAMES_HELD) held.delete(held.keys().next().value ?? 0);
    return found;
  }

  /** @param {Moment} moment */
  function draw({ time, view, home, redraw }) {
    const at = latest(indices, Math.round(time * fps));
    const [wanted] = indices.slice(at, at + FRAMES_AHEAD).map((frame) => image(frame, redraw));
    if (wanted?.complete) shown = wanted;
    const pen = cleared(element);
    if (!shown?.naturalWidth) return;
    const place = onScreen(box ?? standing(home, shown.naturalWidth / shown.naturalHeight), view);
    pen.drawImage(shown, place.left, place.top, place.width, place.height);
  }
  return { element, draw };
}

/** @param {Source} source @param {number} index */
function video({ name }, index) {
  const element = make("video", { src: address("source", { index }), muted: true, playsInline: true });
  const unplayable = `This browser cannot play ${name}: convert it to H.264 MP4, or to WebM`;
  element.onerror = () => toast(unplayable);

  /** @param {Moment} moment */
  function draw({ time, view, home, speed, redraw }) {
    element.onloadeddata = redraw;
    element.onseeked = redraw;
    if (element.error) return toast(unplayable);
    if (!element.videoWidth) return;
    const place = onScreen(standing(home, element.videoWidth / element.videoHeight), view);
    for (const [side, pixels] of Object.entries(place)) element.style.setProperty(side, `${pixels}px`);
    const wanted = Math.min(Math.max(time, 0) + INTO_FRAME, element.duration);
    const runs = speed > 0 && time >= 0 && wanted < element.duration;
    const isAstray = Math.abs(element.currentTime - wanted) > (runs ? DRIFT : INTO_FRAME / 2);
    if (!runs) element.pause();
    else if (element.paused && !isAstray) element.play().catch(() => {}); // A pause came first.
    if (runs) element.playbackRate = speed;
    if (isAstray && !element.seeking) element.currentTime = wanted;
  }
  return { element, draw, rest: () => element.pause() };
}

/** @param {Source} _ @param {number} index */
function pose(_, index) {
  const element = make("canvas", { className: "layer" });
  /** @type {{times: number[], points: (number | null)[][], chains: {side: string, joints: number[]}[]}} */
  let clip;
  let isAsked = false;

  /** @param {Moment} moment */
  function draw({ time, view, home, hips, redraw }) {
    if (!isAsked)
      ask(address("source", { index })).then(
        (answer) => {
          clip = answer;
          redraw();
        },
        (error) => toast(error.message),
      );
    isAsked = true;
    const pen = cleared(element);
    if (!clip) return;
    const points = clip.points[latest(clip.times, time + INTO_FRAME)];
    pen.lineCap = "round";
    for (const { side, joints } of clip.chains) {
      const path = new Path2D();
      for (const joint of joints) {
        const [across, up] = [points[2 * joint], points[2 * joint + 1]];
        if (across === null || up === null) continue;
        const x = view.x + (hips + across * home.height) * view.scale;
        path.lineTo(x, view.y - (home.y + up * home.height) * view.scale);
      }
      for (const [strokeStyle, lineWidth] of [
        ["#14161b", 7],
        [SIDES.get(side) ?? "#f4f4f4", 4],
      ]) {
        Object.assign(pen, { strokeStyle, lineWidth }).stroke(path);
      }
    }
  }
  return { element, draw };
}

/** Where the last of the rising `values` that is at most `limit` is, or 0. @param {number[]} values @param {number} limit */
function latest(values, limit) {
  let [low, high] = [0, values.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (values[middle] <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** As tall as `home`, and centred on it. @param {Box} home @param {number} aspect */
function standing(home, aspect) {
  const width = home.height * aspect;
  return { ...home, x: home.x + (home.width - width) / 2, width };
}

/** @param {Box} box @param {View} view */
function onScreen({ x, y, width, height }, view) {
  const { scale } = view;
  return {
    left: view.x + x * scale,
    top: view.y - (y + height) * scale,
    width: width * scale,
    height: height * scale,
  };
}
