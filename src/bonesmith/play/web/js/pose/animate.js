// Applies animations, one layer at a time, to a pose's values, attachments, deforms and draw order.
// Fractions travel in a Layer's fields, not as arguments: a call that is not inlined would box them.
import { Blend, KEY } from "../model/layout.js";
import { deform, reorder, sequenceFrame, show, showPlaceholder } from "./animate-slots.js";
import { curvesOf, ROW, SEGMENT } from "./curves.js";
import { resetSpring } from "./physics.js";

/** @import { Model } from "../model/model.js" */
/** @import { Pose } from "./pose.js" */

const { ANGLE, FACTOR, ABSOLUTE, COLOUR, SWITCH, ATTACHMENT, DEFORM, SEQUENCE, FOLDER, RESET } = Blend;

/**
 * Who first keys a channel's property in this frame: a lower track, this channel, or an earlier layer of
 * its own track. Only in the last case does it, before its first key, pull the property back to setup.
 */
export const Beneath = /** @type {const} */ ({ LOWER_TRACK: 0, NOTHING: 1, OWN_TRACK: 2 });

const NO_SLOTS = new Uint8Array(0);

/** An animation at a time, and how strongly it enters the pose. */
export class Layer {
  /** @param {Model} model @param {number} animation An index, or -1 for one that keys nothing. */
  constructor(model, animation) {
    this.curves = curvesOf(model, animation);
    const count = this.curves.channels.length;
    /** Seconds into the animation, now and on the frame before. */
    this.time = 0;
    this.since = -1;
    this.weight = 1;
    this.additive = false;
    /** It is fading out: `weights` stands in for `weight`, and what cannot be mixed is left out. */
    this.leaving = false;
    this.weights = new Float64Array(count);
    /** By channel: a `Beneath`. */
    this.beneath = new Uint8Array(count);
    /** Angles are mixed the short way round at first, and from then on the same way. */
    this.shortTurns = false;
    /** Two by channel, in degrees: the turn last mixed, and the short way's at that time. */
    this.turns = new Float64Array(2 * count);
    /** By slot, shared by a frame's layers: one that is not leaving has chosen its attachment. */
    this.chosen = NO_SLOTS;
    /** By channel: the segment last played, which is nearly always the one wanted or next to it. */
    this.cursors = this.curves.firsts.slice();
  }
}

/** @param {Pose} pose */
export function startFromSetup(pose) {
  const { model, attachments, filled, pictures, deformed, order } = pose;
  const { slots } = model;
  pose.values.set(model.setup);
  for (let slot = 0; slot < slots.length; slot++) {
    const { placeholder } = slots[slot];
    attachments[slot] = placeholder < 0 ? -1 : filled[placeholder];
    pictures[slot] = -1;
    deformed[slot] = 0;
    order[slot] = slot;
  }
}

/** @type {WeakMap<Pose, Layer[]>} */
const sliderLayers = new WeakMap();

/** @param {Pose} pose @param {number} animation */
function sliderLayer(pose, animation) {
  let layers = sliderLayers.get(pose);
  if (!layers) {
    layers = [];
    sliderLayers.set(pose, layers);
  }
  layers[animation] ??= new Layer(pose.model, animation);
  return layers[animation];
}

/**
 * Mixes an animation into the pose as it stands, as a slider does.
 * @param {Pose} pose @param {number} animation @param {number} time @param {number} alpha
 * @param {boolean} additive
 */
export function applyAnimation(pose, animation, time, alpha, additive) {
  const layer = sliderLayer(pose, animation);
  layer.time = layer.since = time;
  layer.weight = alpha;
  layer.additive = additive;
  applyLayer(pose, layer, false);
}

/** Applies a layer's attachment keys alone. @param {Pose} pose @param {Layer} layer */
export function applySwaps(pose, layer) {
  const { swaps, segments, table } = layer.curves;
  for (let i = 0; i < swaps.length; i++) {
    const at = segmentOf(layer, swaps[i]);
    if (segments[at + 3] >= 0) showPlaceholder(pose, table[swaps[i] * ROW + 1], segments[at + 1] | 0);
  }
}

/** Shows an attachment, or -1, in every slot. @param {Pose} pose @param {Int32Array} attachments */
export function showAll(pose, attachments) {
  for (let slot = 0; slot < attachments.length; slot++) show(pose, slot, attachments[slot]);
}

/** @param {Layer} layer @param {number} channel */
function segmentOf({ curves: { segments }, cursors, time }, channel) {
  let at = cursors[channel];
  while (segments[at] > time) at -= SEGMENT;
  while (segments[at + SEGMENT] <= time) at += SEGMENT;
  cursors[channel] = at;
  return at;
}

/**
 * @param {Pose} pose
 * @param {Layer} layer Its time must be finite.
 * @param {boolean} remember Whether to note which way angles went, for the next frame.
 */
export function applyLayer(pose, layer, remember) {
  const { values, active } = pose;
  const { setup } = pose.model;
  const { time, weight, additive, leaving, weights, beneath, turns, cursors } = layer;
  const { table, segments } = layer.curves;
  const replaces = weight === 1 && !additive && !leaving;
  for (let i = 0; i < cursors.length; i++) {
    const blend = table[i * ROW];
    const target = table[i * ROW + 1];
    const owner = table[i * ROW + 2];
    if (owner >= 0 && !active[owner]) continue;
    let at = cursors[i];
    while (segments[at] > time) at -= SEGMENT;
    while (segments[at + SEGMENT] <= time) at += SEGMENT;
    cursors[i] = at;
    if (blend > SWITCH) {
      applyToSlots(pose, layer, i);
      continue;
    }
    const rest = setup[target];
    const keyed = segments[at + 3] >= 0;
    let value = keyed ? segments[at + 1] + (time - segments[at]) * segments[at + 2] : rest;
    if (keyed && replaces && blend <= ANGLE && beneath[i] === Beneath.NOTHING) {
      values[target] = rest + value; // Most channels of most frames.
      continue;
    }
    if (!keyed && beneath[i] !== Beneath.OWN_TRACK) continue;
    if (blend === SWITCH) {
      if (!leaving) values[target] = value;
      continue;
    }
    const alpha = leaving ? weights[i] : weight;
    let current = values[target];
    if (keyed) {
      if (additive && table[i * ROW + 3]) {
        values[target] = current + (blend === FACTOR ? value * rest - rest : value) * alpha;
        continue;
      }
      if (blend === FACTOR) {
        value *= rest;
        // A flip happens at once, not through zero, and the incoming side decides it.
        if (!leaving) current = Math.abs(current) * Math.sign(value);
        else if (alpha !== 1) value = Math.abs(value) * Math.sign(current);
      } else if (blend < ABSOLUTE) value += rest;
    }
    if (alpha !== 1) {
      let change = value - current;
      if (blend === ANGLE && layer.shortTurns) {
        const short = change - Math.ceil(change / 360 - 0.5) * 360;
        const before = turns[2 * i + 1];
        change = turns[2 * i];
        // Where the two angles agree exactly, runtimes keep the last turn.
        if (short !== 0) {
          // A gap that changes sign while it is wide went past the half turn, not through zero.
          const passed = Math.abs(before) > 90 && before * short < 0 ? Math.sign(before) : 0;
          change = short + 360 * (Math.ceil(change / 360 - 0.5) + passed);
        }
        if (remember) {
          turns[2 * i] = change;
          turns[2 * i + 1] = short;
        }
      }
      value = current + change * alpha;
    } else if (blend === ANGLE && beneath[i] !== Beneath.NOTHING) {
      // Rounded as in runtimes, since that decides whether the next layer's angle agrees exactly.
      value = current + (value - current);
    }
    values[target] = blend === COLOUR ? Math.min(Math.max(value, 0), 1) : value;
  }
}

/** A channel that is not a plain number; its cursor is in place. @param {Pose} pose @param {Layer} layer @param {number} i */
function applyToSlots(pose, layer, i) {
  const { model } = pose;
  const { segments, channels } = layer.curves;
  const { blend, target, subject } = channels[i];
  const key = segments[layer.cursors[i] + 3] | 0;
  const beneath = layer.beneath[i];
  if (blend === ATTACHMENT) {
    // A leaving layer shows its attachments only for its deforms to find; the mixer has the last word.
    const { leaving, chosen } = layer;
    const placeholder = segments[layer.cursors[i] + 1] | 0;
    const keyed = key >= 0 && (placeholder >= 0 || !leaving);
    if ((leaving && chosen[target]) || (!keyed && beneath === Beneath.LOWER_TRACK)) return;
    showPlaceholder(pose, target, keyed ? placeholder : model.slots[target].placeholder);
    if (!leaving && chosen !== NO_SLOTS) chosen[target] = 1;
  } else if (blend === RESET) {
    if (passesKey(model, layer, i)) resetSpring(pose, target);
  } else if (blend === DEFORM || blend === SEQUENCE) {
    const shown = pose.attachments[target];
    if (shown < 0 || model.attachments[shown].follows !== subject) return;
    if (blend === DEFORM) {
      if (key >= 0 || beneath === Beneath.OWN_TRACK) deform(pose, layer, i);
    } else if (key >= 0 && !layer.leaving) {
      pose.pictures[target] = sequenceFrame(model.keys, key, layer, model.attachments[shown].pictureCount);
    }
  } else if (!layer.leaving && (key >= 0 || beneath === Beneath.OWN_TRACK)) {
    reorder(pose, key < 0 ? subject : model.keys[key + 7] | 0, target, blend === FOLDER);
  }
}

/**
 * Whether a key lies after the frame before and up to this one, round a loop too.
 * @param {Model} model @param {Layer} layer @param {number} i
 */
function passesKey({ keys }, { curves, since, time }, i) {
  const { firstKey, keyCount } = curves.channels[i];
  for (let key = firstKey; key < firstKey + keyCount; key++) {
    const at = Math.fround(keys[key * KEY]);
    if (time < since ? at > since || at <= time : at > since && at <= time) return true;
  }
  return false;
}
