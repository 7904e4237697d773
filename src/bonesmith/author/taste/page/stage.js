/** Plays one pair of motions on two canvases, in step and at one whole-number scale. */

/**
 * @template Frame
 * @typedef {{fps: number, loop: boolean, frames: Frame[]}} Clip
 */
/**
 * Lengths are in sprite pixels. `figure` is the longer side of the unposed sprite.
 * @template Frame
 * @typedef {{size: [number, number], anchor: [number, number], figure: number,
 *   left: Clip<Frame>, right: Clip<Frame>}} Pair
 */

// Mid greys, against which both a dark outline and a highlight show.
const SKY = "#969ea8";
const GROUND = "#7a818b";
const GROUND_SHARE = 0.1;
const HOLD_SECONDS = 0.6;

/** @type {WeakMap<HTMLCanvasElement, HTMLImageElement>} */
const showing = new WeakMap();

/**
 * @param {Pair<string>} pair with an address for each frame
 * @returns {Promise<Pair<HTMLImageElement>>}
 */
export async function decoded(pair) {
  /** @param {Clip<string>} clip */
  const load = async (clip) => {
    const frames = clip.frames.map((src) => Object.assign(new Image(), { src }));
    await Promise.all(frames.map((frame) => frame.decode()));
    return { ...clip, frames };
  };
  const [left, right] = await Promise.all([load(pair.left), load(pair.right)]);
  return { ...pair, left, right };
}

export class Stage {
  /** @type {Pair<HTMLImageElement> | null} */
  #pair = null;
  #started = 0;

  /**
   * @param {HTMLCanvasElement} left
   * @param {HTMLCanvasElement} right
   */
  constructor(left, right) {
    const tick = () => {
      if (this.#pair) {
        const seconds = (performance.now() - this.#started) / 1000;
        draw(left, this.#pair, frameAt(this.#pair.left, seconds));
        draw(right, this.#pair, frameAt(this.#pair.right, seconds));
      }
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  get playing() {
    return this.#pair !== null;
  }

  /** @param {Pair<HTMLImageElement>} pair */
  play(pair) {
    this.#pair = pair;
    this.#started = performance.now();
  }
}

/**
 * A motion that does not loop holds its last frame for a moment, then plays again.
 * @param {Clip<HTMLImageElement>} clip
 * @param {number} seconds
 */
function frameAt({ fps, loop, frames }, seconds) {
  const period = frames.length + (loop ? 0 : Math.ceil(HOLD_SECONDS * fps));
  return frames[Math.min(Math.floor(seconds * fps) % period, frames.length - 1)];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Pair<HTMLImageElement>} pair
 * @param {HTMLImageElement} frame
 */
function draw(canvas, { size, anchor, figure }, frame) {
  const box = canvas.getBoundingClientRect();
  const [width, height] = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio));
  const context = canvas.getContext("2d");
  if (!context || !width || !height) return;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  else if (showing.get(canvas) === frame) return;
  showing.set(canvas, frame);

  // Room for a typical stride is always left, so that the figure keeps its size from pair to pair.
  const room = Math.min(
    width / Math.max(size[0] + 2, figure),
    (height * (1 - GROUND_SHARE)) / Math.max(size[1] + 1, figure * 1.15),
  );
  const scale = room < 1 ? room : Math.floor(room);
  const ground = Math.round(height - Math.max(height * GROUND_SHARE, (size[1] - anchor[1]) * scale));
  const left = Math.min(Math.max(width / 2 - anchor[0] * scale, 0), width - size[0] * scale);

  context.fillStyle = SKY;
  context.fillRect(0, 0, width, ground);
  context.fillStyle = GROUND;
  context.fillRect(0, ground, width, height - ground);
  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(frame, Math.round(left), ground - anchor[1] * scale, size[0] * scale, size[1] * scale);
}
