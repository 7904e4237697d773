import type { Model, RigEvent } from "./model/model.js";
export type PlayOptions = {
    /**
     * By default what the model declares, else true.
     */
    loop?: boolean;
    /**
     * Higher tracks are mixed over lower ones. 0 by default.
     */
    track?: number;
    /**
     * Seconds of crossfade. By default the model's, or none on an empty track.
     */
    mix?: number;
    /**
     * Its strength, from 0 to 1.
     */
    alpha?: number;
    /**
     * Adds to the lower tracks, in place of replacing them.
     */
    additive?: boolean;
    /**
     * 0 or more.
     */
    speed?: number;
};
export type RigEvents = {
    /**
     * An event key was passed.
     */
    event: RigEvent & {
        animation: string;
        track: number;
    };
    /**
     * An animation reached its
     * end, or a loop's. It is `interrupted` if it was already fading out.
     */
    complete: {
        animation: string;
        track: number;
        interrupted: boolean;
    };
};
export type BoneValues = Partial<Record<"x" | "y" | "rotation" | "scaleX" | "scaleY" | "shearX" | "shearY", number | null>>;
export type ConstraintValues = Partial<Record<"mix" | "softness" | "bend" | "mixRotate" | "mixX" | "mixY" | "mixScaleX" | "mixScaleY" | "mixShearY" | "position" | "spacing" | "inertia" | "strength" | "damping" | "mass" | "wind" | "gravity" | "time", number | null> & Record<"compress" | "stretch", boolean | null>>;
export declare class Rig {
    #private;
    /** @readonly */
    readonly model: Model;
    /** @param {{model: Model}} assets @param {{skin?: string | string[] | null}} [options] */
    constructor(assets: {
        model: Model;
    }, { skin }?: {
        skin?: string | string[] | null;
    });
    /** The animation playing on the lowest track in use, or null. */
    get animation(): string | null;
    /** Seconds into `animation`; a loop starts again from 0. */
    get time(): number;
    /** How fast animations, fades and physics run: 0 or more. */
    get timeScale(): number;
    set timeScale(scale: number);
    get paused(): boolean;
    get disposed(): boolean;
    /** Fades to an animation now, and drops any queued on its track. @param {string} name @param {PlayOptions} [options] */
    play(name: string, options?: PlayOptions): void;
    /**
     * Plays an animation after the last on its track, so that the fade ends as that one next does. A positive
     * `delay` starts it that many seconds into that one instead; a negative one, that much sooner.
     * @param {string | null} name Null fades the track out.
     * @param {PlayOptions & {delay?: number}} [options]
     */
    queue(name: string | null, options?: PlayOptions & {
        delay?: number;
    }): void;
    /** Fades a track out, or all of them. @param {{track?: number, mix?: number}} [options] */
    stop({ track, mix }?: {
        track?: number;
        mix?: number;
    }): void;
    /** Moves on, poses, and then calls listeners. @param {number} dt Seconds; 0 unless positive and finite. */
    advance(dt: number): void;
    /**
     * Puts every track's animation at a time, and ends fades. Physics is replayed from rest; nothing fires.
     * @param {number} time Seconds; less than 0 counts as 0.
     */
    seek(time: number): void;
    /** Makes `advance` do nothing until `resume`. */
    pause(): void;
    resume(): void;
    /** Shows one moment of one animation alone, until `resume`, `play` or `stop`. @param {string} name */
    hold(name: string, time?: number): void;
    /** Wears skins over the default one; later ones win. @param {string | string[] | null} skin */
    setSkin(skin: string | string[] | null): void;
    /**
     * Makes a slot show an attachment of the skin, whatever animations key.
     * @param {string} slot
     * @param {string | null} [name] Null hides the slot; leaving it out gives the slot back to the animations.
     */
    setAttachment(slot: string, name?: string | null): void;
    /** Overrides a bone's local values. Null gives one back, or all. @param {string} name @param {BoneValues | null} values */
    setBone(name: string, values: BoneValues | null): void;
    /**
     * Overrides a constraint's values. Null gives one back, or all. `mix` stands for all of its mixes.
     * @param {string} name @param {ConstraintValues | null} values
     */
    setConstraint(name: string, values: ConstraintValues | null): void;
    /**
     * Keeps an IK constraint's target, or a bone, at a world point, until given null. Each aim costs a pose.
     * @param {string} name @param {{x: number, y: number} | null} point
     */
    aim(name: string, point: {
        x: number;
        y: number;
    } | null): void;
    /**
     * Sets the vectors, y up, that each physics constraint's wind and gravity multiply.
     * @param {{wind?: [number, number], gravity?: [number, number]}} forces At first [1, 0] and [0, -1].
     */
    environment({ wind, gravity }: {
        wind?: [number, number];
        gravity?: [number, number];
    }): void;
    /** Tells physics that the whole rig was carried this far, in units, y up. @param {number} dx @param {number} dy */
    moved(dx: number, dy: number): void;
    /** A bone's world transform, or null if the skin leaves it out. @param {string} name */
    bone(name: string): import("./rig-frame.js").BoneTransform | null;
    /** The box round what shows now, before clipping. It has no size if nothing does. */
    bounds(): import("./model/model.js").Box;
    /** A snapshot of the pose as it stands. */
    liveFrame(): import("./rig-frame.js").Frame;
    /** A snapshot of one animation alone, not looped, in this skin. It disturbs nothing. @param {string} name */
    posedFrame(name: string, time?: number): import("./rig-frame.js").Frame;
    /**
     * Calls a listener at the end of each `advance` that passes such a moment. Returns a way to stop.
     * @template {keyof RigEvents} T
     * @param {T} type @param {(detail: RigEvents[T]) => void} listener
     */
    on<T extends keyof RigEvents>(type: T, listener: (detail: RigEvents[T]) => void): () => void;
    /** @template {keyof RigEvents} T @param {T} type @param {(detail: RigEvents[T]) => void} listener */
    off<T extends keyof RigEvents>(type: T, listener: (detail: RigEvents[T]) => void): void;
    /** Drops animations and listeners. Any further use throws, but for `off` and `dispose`. */
    dispose(): void;
}
