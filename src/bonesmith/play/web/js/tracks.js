// The clock of playing animations: what is on each track, how far in, and which events have passed.
// tracks-mix.js turns this into a pose.
//
// A track is a chain of clips, oldest first. The last is the one playing; each clip fades in over those
// before it, in its own `mix` seconds, so an interrupted fade simply makes the chain longer. To stop is to
// play a clip that keys nothing. Queued clips wait beside the chain. The timing is Spine's: a queued clip
// starts, and a faded one is dropped, on the step after the one that reached its moment.
import { Layer } from "./pose/animate.js";

/** @import { Model, RigEvent } from "./model/model.js" */
/** @typedef {{index: number, chain: Clip[], waiting: Clip[]}} Track */

/** One playing of an animation. */
export class Clip {
  /** @param {Model} model @param {number} animation An index, or -1 for none. @param {number} track */
  constructor(model, animation, track) {
    const { name = null, duration = 0, events = [] } = model.animations[animation] ?? {};
    this.name = name;
    this.duration = duration;
    this.events = events;
    this.track = track;
    this.layer = new Layer(model, animation);
    this.loop = false;
    this.additive = false;
    this.alpha = 1;
    this.speed = 1;
    /** Queued: the `elapsed` of the clip before at which it starts. First on its track: seconds to wait. */
    this.delay = 0;
    /** Seconds of the animation played, over all loops; and the same at the last step, or -1 before any. */
    this.elapsed = 0;
    this.stepped = -1;
    /** Its fade in: the length and the seconds gone, and the share done, from 0 to 1. */
    this.mix = 0;
    this.mixed = 0;
    this.fade = 1;
    /** By channel, while it fades out: whether it is held, and the place in the chain that ends the hold. */
    this.held = new Uint8Array(this.layer.cursors.length);
    this.releasedBy = new Int32Array(this.held.length);
    /** `held` is no longer worked out afresh. */
    this.holdsFixed = false;
    /** At the last step: whether it was fading out, and whether any channel of it then had weight. */
    this.wasLeaving = false;
    this.weighs = false;
  }

  /** Puts its layer at the time in the animation that `elapsed` comes to. */
  locate() {
    const { elapsed, duration } = this;
    this.layer.time = this.loop && duration > 0 ? elapsed % duration : Math.min(elapsed, duration);
  }
}

export class Tracks {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    /** Lowest first; none has an empty chain. @type {Track[]} */
    this.list = [];
    /** The length of the next `step`. A field, since an argument would be boxed. */
    this.seconds = 0;
    /** Whether a chain has changed since the mixer last looked. */
    this.changed = false;
    /** Pairs of a clip and its event, or null for a complete. @type {(Clip | RigEvent | null)[]} */
    this.fired = [];
    this.firedLength = 0;
  }

  /** Starts a clip now, in place of any that are queued. @param {Clip} clip @param {number} [mix] */
  play(clip, mix) {
    const track = this.#track(clip, mix);
    const { chain } = track;
    const playing = chain.at(-1);
    if (playing?.name === clip.name && playing.stepped < 0) chain.pop();
    track.waiting.length = 0;
    clip.mix = mix ?? this.#mixBetween(chain.at(-1), clip);
    this.#start(chain, clip);
  }

  /**
   * Starts a clip `delay` seconds into the last one on its track. With no delay, or a negative one, its
   * fade ends when that one next ends, or that much sooner.
   * @param {Clip} clip @param {number | undefined} mix @param {number} delay
   */
  queue(clip, mix, delay) {
    const { chain, waiting } = this.#track(clip, mix);
    const last = waiting.at(-1) ?? chain.at(-1);
    clip.mix = mix ?? this.#mixBetween(last, clip);
    clip.delay = Math.max(delay, 0);
    if (!last) return this.#start(chain, clip);
    const { elapsed, duration } = last;
    const laps = Math.floor(elapsed / duration) + 1;
    const end = last.loop && duration > 0 ? laps * duration : Math.max(elapsed, duration);
    if (delay <= 0) clip.delay = Math.max(delay + end - clip.mix, 0);
    waiting.push(clip);
  }

  /** Moves every clip on by `seconds`. */
  step() {
    const { list } = this;
    for (let i = list.length - 1; i >= 0; i--) {
      if (this.#stepTrack(list[i])) continue;
      remove(list, i);
      this.changed = true;
    }
  }

  /** Ends all fades, and puts each track's clip `elapsed` seconds in. @param {number} elapsed */
  jump(elapsed) {
    for (const { chain } of this.list) {
      if (chain.length > 1) this.changed = true;
      chain.splice(0, chain.length - 1);
      chain[0].elapsed = elapsed;
      chain[0].delay = 0;
    }
  }

  /** Notes the events and completes since the last step, and makes this the last. @param {boolean} fire */
  finishStep(fire) {
    const { list } = this;
    for (let i = 0; i < list.length; i++) {
      const { chain } = list[i];
      if (chain[chain.length - 1].delay > 0) continue;
      for (let k = 0; k < chain.length; k++) {
        const clip = chain[k];
        const { leaving } = clip.layer;
        if (fire && clip.name !== null && (!leaving || chain[k + 1].mix > 0)) this.#fire(clip);
        clip.wasLeaving = leaving;
        clip.stepped = clip.elapsed;
        // A silent jump to the start leaves the events at time 0 for the next step.
        clip.layer.since = fire || clip.elapsed > 0 ? clip.layer.time : -1;
      }
    }
  }

  /** However many loops a step spans, nothing fires twice in it. @param {Clip} clip */
  #fire(clip) {
    const { events, duration, elapsed, stepped } = clip;
    const { since, time, leaving } = clip.layer;
    const count = leaving ? 0 : events.length;
    const wrapped = time < since;
    for (let n = 0; n < count; n++) {
      if (events[n].time > since && (wrapped || events[n].time <= time)) this.#note(clip, events[n]);
    }
    const lapped =
      duration === 0 || Math.floor(elapsed / duration) > Math.max(Math.floor(stepped / duration), 0);
    if (clip.loop ? lapped : time >= duration && since < duration) this.#note(clip, null);
    for (let n = 0; wrapped && n < count && events[n].time <= time; n++) this.#note(clip, events[n]);
  }

  /** @param {Clip} clip @param {RigEvent | null} event */
  #note(clip, event) {
    this.fired[this.firedLength++] = clip;
    this.fired[this.firedLength++] = event;
  }

  /** Returns whether the track is still in use. @param {Track} track */
  #stepTrack({ chain, waiting }) {
    const { seconds } = this;
    const playing = chain[chain.length - 1];
    let played = seconds * playing.speed;
    if (playing.delay > 0) {
      playing.delay -= played;
      if (playing.delay > 0) return true;
      played = -playing.delay;
      playing.delay = 0;
    }
    playing.elapsed += played;
    if (waiting.length > 0) {
      const next = waiting[0];
      const late = playing.stepped - next.delay;
      if (late >= 0) {
        next.delay = 0;
        if (playing.speed > 0) next.elapsed = (late / playing.speed + seconds) * next.speed;
        remove(waiting, 0);
        this.#start(chain, next);
        for (let k = 1; k < chain.length; k++) chain[k].mixed += seconds;
        return true;
      }
    } else if (playing.name === null && chain.length === 1 && playing.stepped >= playing.mix) return false;
    if (chain.length > 1) this.#stepFades(chain);
    return true;
  }

  /** @param {Clip[]} chain */
  #stepFades(chain) {
    const { seconds } = this;
    const length = chain.length;
    let fading = false;
    for (let k = 1; k < chain.length; k++) {
      const before = chain[k - 1];
      const clip = chain[k];
      if (clip.stepped < 0 || clip.mixed < clip.mix) {
        before.elapsed += seconds * before.speed;
        clip.mixed += seconds;
        fading = true;
      } else if (!before.weighs || clip.mix === 0) {
        remove(chain, --k);
        // The clips above keep the holds that they had, or the pose would jump as the chain shortens.
        for (let above = k; !before.weighs && above < chain.length - 1; above++) {
          if (!chain[above].wasLeaving) chain[above].held.fill(0);
          chain[above].holdsFixed = true;
        }
      }
    }
    while (!fading && chain.length > 1) remove(chain, 0);
    if (chain.length < length) this.changed = true;
  }

  /** @param {Clip[]} chain @param {Clip} clip */
  #start(chain, clip) {
    if (chain.length > 0) chain[chain.length - 1].layer.turns.fill(0);
    chain.push(clip);
    this.changed = true;
  }

  /** A new track has nothing on it to fade from, if a fade is asked for. @param {Clip} clip @param {number} [mix] */
  #track({ track: index }, mix) {
    let track = this.list.find((each) => each.index === index);
    if (!track) {
      track = { index, chain: mix ? [new Clip(this.model, -1, index)] : [], waiting: [] };
      this.list.push(track);
      this.list.sort((a, b) => a.index - b.index);
    }
    return track;
  }

  /** @param {Clip | undefined} from @param {Clip} to */
  #mixBetween(from, to) {
    const { pairs, default: usual } = this.model.mix;
    return from ? (pairs.find((pair) => pair[0] === from.name && pair[1] === to.name)?.[2] ?? usual) : 0;
  }
}

/** `splice` would allocate. @param {unknown[]} items @param {number} index */
function remove(items, index) {
  for (let i = index + 1; i < items.length; i++) items[i - 1] = items[i];
  items.pop();
}
