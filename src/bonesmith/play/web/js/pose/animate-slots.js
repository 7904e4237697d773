// What animations do to slots: attachments, deforms, sequences and the draw order.
import { KEY } from "../model/layout.js";

/** @import { Layer } from "./animate.js" */
/** @import { Pose } from "./pose.js" */

/** Lets a time that is a whole number of delays, but for rounding, show the later frame. */
const FRAME_SLACK = 1e-5;
const Mode = { HOLD: 0, ONCE: 1, LOOP: 2, ONCE_REVERSE: 4, LOOP_REVERSE: 5, PINGPONG_REVERSE: 6 };

/** @param {Pose} pose @param {number} slot @param {number} attachment Or -1. */
export function show(pose, slot, attachment) {
  const before = pose.attachments[slot];
  if (before === attachment) return;
  const rows = pose.model.attachments;
  if (before < 0 || attachment < 0 || rows[before].follows !== rows[attachment].follows) {
    pose.deformed[slot] = 0;
  }
  pose.attachments[slot] = attachment;
  pose.pictures[slot] = -1;
}

/** @param {Pose} pose @param {number} slot @param {number} placeholder Or -1. */
export function showPlaceholder(pose, slot, placeholder) {
  show(pose, slot, placeholder < 0 ? -1 : pose.filled[placeholder]);
}

/** Mixes in a deform channel; before its first key, no offsets. @param {Pose} pose @param {Layer} layer @param {number} i */
export function deform(pose, layer, i) {
  const { keys, deforms, attachments, slots } = pose.model;
  const { segments, channels } = layer.curves;
  const { target, subject } = channels[i];
  const out = pose.deform;
  const start = slots[target].firstDeform;
  const length = attachments[subject].deformLength;
  const alpha = layer.leaving ? layer.weights[i] : layer.weight;
  const at = layer.cursors[i];
  const key = segments[at + 3] | 0;
  if (key < 0) {
    for (let n = 0; n < length; n++) out[start + n] *= 1 - alpha;
    return;
  }
  const along = segments[at + 1] + (layer.time - segments[at]) * segments[at + 2];
  const first = keys[key + 7] | 0;
  const second = along === 0 ? first : keys[key + KEY + 7] | 0;
  const kept = !pose.deformed[target] ? 0 : layer.additive ? 1 : 1 - alpha;
  for (let n = 0; n < length; n++) {
    const from = deforms[first + n];
    const offset = (from + (deforms[second + n] - from) * along) * alpha;
    out[start + n] = kept === 0 ? offset : out[start + n] * kept + offset;
  }
  pose.deformed[target] = 1;
}

/** @param {Float64Array} keys @param {number} key @param {Layer} layer @param {number} count Frames. */
export function sequenceFrame(keys, key, layer, count) {
  const mode = keys[key + 7];
  let frame = keys[key + 1] | 0;
  if (mode === Mode.HOLD) return frame;
  const elapsed = (layer.time - Math.fround(keys[key])) / keys[key + 3] + FRAME_SLACK;
  if (elapsed >= 0 && elapsed < 1e9) frame += elapsed | 0; // Not so with no delay, when the frame stays.
  if (mode === Mode.ONCE) return Math.min(frame, count - 1);
  if (mode === Mode.ONCE_REVERSE) return Math.max(count - 1 - frame, 0);
  if (mode === Mode.LOOP) return frame % count;
  if (mode === Mode.LOOP_REVERSE) return count - 1 - (frame % count);
  const roundTrip = Math.max(2 * count - 2, 1);
  frame = (frame + (mode === Mode.PINGPONG_REVERSE ? count - 1 : 0)) % roundTrip;
  return frame < count ? frame : roundTrip - frame;
}

/** Flags by slot, all clear between calls. */
let marked = new Uint8Array(0);

/**
 * Takes `count` slots from `first` of `model.orders`. A folder's are dealt into the places they hold now.
 * @param {Pose} pose @param {number} first @param {number} count @param {boolean} isFolder
 */
export function reorder({ model: { orders }, order }, first, count, isFolder) {
  if (!isFolder) {
    for (let n = 0; n < count; n++) order[n] = orders[first + n];
    return;
  }
  if (marked.length < order.length) marked = new Uint8Array(order.length);
  for (let n = 0; n < count; n++) marked[orders[first + n]] = 1;
  for (let place = 0, dealt = first; place < order.length; place++) {
    if (!marked[order[place]]) continue;
    marked[order[place]] = 0;
    order[place] = orders[dealt++];
  }
}
