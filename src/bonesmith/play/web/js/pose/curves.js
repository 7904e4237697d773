// Bakes an animation's keys into straight segments, so that playing a channel is a step and a multiply.
// Runtimes play a Bezier as ten chords and hold keys as float32; matching them means doing the same.
import { Blend, KEY } from "../model/layout.js";

/** @import { Channel, Model } from "../model/model.js" */

/** Numbers in a segment: its start time, its value then, its slope, and its key's place in `model.keys`. */
export const SEGMENT = 4;
/** Numbers in a row of `Curves.table`: a channel's blend, target, owner and whether it can add. */
export const ROW = 4;

const CHORDS = 10;
const STEPPED = 1;
const BEZIER = 2;
const single = Math.fround;

/** One animation, baked. Every instance of the model shares it. */
export class Curves {
  /**
   * @param {Model} model
   * @param {Channel[]} channels
   * @param {Map<string, number>} numbering The model's properties so far.
   */
  constructor(model, channels, numbering) {
    /** @type {number[]} */
    const segments = [];
    this.channels = channels;
    this.table = Int32Array.from(channels.flatMap((c) => [c.blend, c.target, c.owner, +c.canAdd]));
    /** By channel: where its segments start. */
    this.firsts = Int32Array.from(channels, (channel) => bake(model.keys, channel, segments));
    this.segments = new Float64Array(segments);
    /** By channel: a number for what it keys, the same in every animation and below the channel count. */
    this.properties = Int32Array.from(channels, ({ blend, target, subject }) => {
      const isOrder = blend === Blend.ORDER || blend === Blend.FOLDER;
      const name = isOrder ? "order" : `${blend} ${target} ${subject}`;
      if (!numbering.has(name)) numbering.set(name, numbering.size);
      return numbering.get(name) ?? 0;
    });
    this.keyed = new Set(this.properties);
    /** The channels that swap attachments. */
    this.swaps = Int32Array.from(channels.keys()).filter((i) => channels[i].blend === Blend.ATTACHMENT);
  }
}

/** @type {WeakMap<Model, {baked: Curves[], numbering: Map<string, number>}>} */
const cache = new WeakMap();

/**
 * Bakes an animation when it is first asked for.
 * @param {Model} model
 * @param {number} animation An index, or -1 for one that keys nothing.
 */
export function curvesOf(model, animation) {
  let known = cache.get(model);
  if (!known) {
    known = { baked: [], numbering: new Map() };
    cache.set(model, known);
  }
  const { firstChannel = 0, channelCount = 0 } = model.animations[animation] ?? {};
  const end = firstChannel + channelCount;
  known.baked[animation + 1] ??= new Curves(model, model.channels.slice(firstChannel, end), known.numbering);
  return known.baked[animation + 1];
}

/** Finite, so that a stepped value, which may be an index, can never be NaN. @param {number} time */
const instant = (time) => single(Math.min(Math.max(time, -1e38), 1e38));

/** @param {number} a @param {number} b @param {number} c @param {number} d @param {number} along */
function bezier(a, b, c, d, along) {
  const rest = 1 - along;
  return rest * rest * (rest * a + 3 * along * b) + along * along * (3 * rest * c + along * d);
}

/**
 * Appends a channel's segments, and returns where they start. The first stands for the time before the
 * first key, and has -1 for its key; the last is never reached.
 * @param {Float64Array} keys @param {Channel} channel @param {number[]} out
 */
function bake(keys, { blend, firstKey, keyCount }, out) {
  const first = out.length;
  const last = (firstKey + keyCount - 1) * KEY;
  let start = instant(keys[firstKey * KEY]);
  out.push(-Infinity, 0, 0, -1);
  for (let key = firstKey * KEY; key < last; key += KEY) {
    const ease = keys[key + 2];
    const endTime = instant(keys[key + KEY]);
    const endValue = blend === Blend.DEFORM ? 1 : keys[key + KEY + 1];
    let time = instant(keys[key]);
    let value = single(keys[key + 1]);
    for (let chord = ease === BEZIER ? 1 : CHORDS; chord <= CHORDS; chord++) {
      let nextTime = endTime;
      let nextValue = ease === STEPPED ? value : single(endValue);
      if (chord < CHORDS) {
        nextTime = instant(bezier(keys[key], keys[key + 3], keys[key + 5], keys[key + KEY], chord / CHORDS));
        nextValue = single(bezier(keys[key + 1], keys[key + 4], keys[key + 6], endValue, chord / CHORDS));
      }
      // Handles can send time backwards; the first chord to reach a time is the one played.
      const stop = Math.min(nextTime, endTime);
      if (start < stop) {
        const slope = nextTime > time ? (nextValue - value) / (nextTime - time) : 0;
        out.push(start, value + (start - time) * slope, slope, key);
        start = stop;
      }
      time = nextTime;
      value = nextValue;
    }
  }
  out.push(start, single(keys[last + 1]), 0, last, Infinity, 0, 0, last);
  return first;
}
