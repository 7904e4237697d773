// Flattens the tracks into layers, and mixes them into a pose as Spine 4.3's AnimationState would.
//
// Each frame starts from setup. Every clip is a layer, lowest track first and oldest clip first, and each
// of its channels moves a value towards its own by a weight: value += (keyed - value) * weight.
//
//   With f for a clip's fade (1 if nothing is before it), and f' and alpha' for the next clip's:
//   the playing clip    alpha * f
//   a leaving clip      w = alpha * f * (1 - f')
//   its held channels   w / (1 - alpha' * f'), times (1 - the fade of the clip that releases the hold)
//
// A channel is held if the next clip overwrites the same property. The division leaves it the share w once
// that clip is mixed over it, so that a crossfade never dips towards setup. The first later clip that does
// not overwrite the property releases it.
//
// What cannot be mixed (attachments, draw order, sequences, switches) comes from playing clips alone. Only
// the way that each angle is turning is carried from one frame's mix to the next, in `Layer.turns`.
import { BLOCK, Blend, Step } from "./model/layout.js";
import { applyLayer, applySwaps, Beneath, showAll, startFromSetup } from "./pose/animate.js";

/** @import { Channel, Model } from "./model/model.js" */
/** @import { Pose } from "./pose/pose.js" */
/** @import { Clip, Track, Tracks } from "./tracks.js" */

/** In `Mixer.pinned`: the animations decide. */
export const UNPINNED = -2;

export class Mixer {
  /** @param {Model} model */
  constructor(model) {
    /** By slot: the placeholder that it shows whatever is keyed, -1 for none, or `UNPINNED`. */
    this.pinned = new Int32Array(model.slots.length).fill(UNPINNED);
    this.hasPins = false;
    this.shown = new Int32Array(model.slots.length);
    this.chosen = new Uint8Array(model.slots.length);
    /** By property: the place in the list of the first track that keys it, or -1. */
    this.owners = new Int32Array(model.channels.length);
  }

  /**
   * @param {Pose} pose
   * @param {Tracks} tracks
   * @param {boolean} remember False for a look between steps, which must not affect later ones.
   */
  mix(pose, tracks, remember) {
    const { list } = tracks;
    if (tracks.changed) this.#plan(pose.model, list);
    tracks.changed = false;
    startFromSetup(pose);
    for (let i = 0; i < list.length; i++) weigh(list[i], remember);
    // A layer can deform an attachment that a later one shows, so those are settled first.
    const layered = this.hasPins || list.length > 1 || (list.length > 0 && list[0].chain.length > 1);
    if (layered) this.#settleAttachments(pose, list);
    for (let i = 0; i < list.length; i++) {
      const { chain } = list[i];
      if (chain[chain.length - 1].delay > 0) continue;
      for (let k = 0; k < chain.length; k++) applyLayer(pose, chain[k].layer, remember);
    }
    if (layered) showAll(pose, this.shown);
  }

  /** @param {Pose} pose @param {Track[]} list */
  #settleAttachments(pose, list) {
    const { pinned, shown } = this;
    const { attachments, filled } = pose;
    for (let i = 0; i < list.length; i++) {
      const playing = list[i].chain[list[i].chain.length - 1];
      if (playing.delay <= 0) applySwaps(pose, playing.layer);
    }
    for (let slot = 0; slot < shown.length; slot++) {
      if (pinned[slot] !== UNPINNED) attachments[slot] = pinned[slot] < 0 ? -1 : filled[pinned[slot]];
      shown[slot] = attachments[slot];
      this.chosen[slot] = 0;
    }
  }

  /** Works out what lies beneath each channel, and which are held. @param {Model} model @param {Track[]} list */
  #plan(model, list) {
    const owners = this.owners.fill(-1);
    for (let i = 0; i < list.length; i++) {
      const { chain } = list[i];
      for (let k = 0; k < chain.length; k++) {
        const { beneath, curves } = chain[k].layer;
        chain[k].layer.chosen = this.chosen;
        for (let n = 0; n < beneath.length; n++) {
          const owner = owners[curves.properties[n]];
          if (owner < 0) owners[curves.properties[n]] = i;
          beneath[n] = owner < 0 ? Beneath.NOTHING : owner === i ? Beneath.OWN_TRACK : Beneath.LOWER_TRACK;
        }
        if (k + 1 < chain.length) planHolds(model, chain, k);
      }
    }
  }
}

/** @param {Model} model @param {Clip[]} chain @param {number} k */
function planHolds(model, chain, k) {
  const { layer, held, releasedBy, additive, holdsFixed } = chain[k];
  const { channels, properties } = layer.curves;
  for (let n = 0; n < held.length; n++) {
    const { blend } = channels[n];
    const adds = sums(model, channels[n]);
    let next = k + 1;
    if ((blend < Blend.SWITCH || blend === Blend.DEFORM) && !(additive && adds)) {
      for (; next < chain.length; next++) {
        if ((adds && chain[next].additive) || !chain[next].layer.curves.keyed.has(properties[n])) break;
      }
    }
    if (!holdsFixed) held[n] = next > k + 1 ? 1 : 0;
    releasedBy[n] = next > k + 1 && next < chain.length && chain[next].mix > 0 ? next : 0;
  }
}

/**
 * Whether additive clips need no hold on a channel. Runtimes add to a path's mixes and a slider's time, yet
 * hold them.
 * @param {Model} model @param {Channel} channel
 */
function sums({ bones, constraints }, { canAdd, owner, target }) {
  if (!canAdd || owner < bones.length) return canAdd;
  const { kind } = constraints[owner - bones.length];
  return target % BLOCK === 0 ? kind !== Step.SLIDER : kind !== Step.PATH;
}

/** Sets the time and the weights of each layer of a track. @param {Track} track @param {boolean} remember */
function weigh({ index, chain }, remember) {
  for (let k = chain.length - 1; k >= 0; k--) {
    const clip = chain[k];
    const { layer } = clip;
    clip.locate();
    clip.fade = k > 0 && clip.mixed < clip.mix ? clip.mixed / clip.mix : 1;
    layer.weight = clip.alpha * clip.fade;
    layer.leaving = k + 1 < chain.length;
    // At full weight, the clip playing on track 0 is the pose itself: there is nothing to add to.
    layer.additive = clip.additive && (index > 0 || layer.leaving || layer.weight !== 1);
    layer.shortTurns = !clip.additive;
    if (layer.leaving) weighLeaving(chain, k, remember);
  }
}

/** @param {Clip[]} chain @param {number} k @param {boolean} remember */
function weighLeaving(chain, k, remember) {
  const { layer, held, releasedBy } = chain[k];
  const { weight, weights } = layer;
  const { alpha, fade } = chain[k + 1];
  const share = weight * (1 - fade);
  const heldShare = alpha * fade < 1 ? share / (1 - alpha * fade) : weight;
  let weighs = false;
  for (let n = 0; n < held.length; n++) {
    weights[n] = !held[n] ? share : releasedBy[n] ? heldShare * (1 - chain[releasedBy[n]].fade) : heldShare;
    if (weights[n] > 0) weighs = true;
  }
  if (remember) chain[k].weighs = weighs;
}
