import * as THREE from "three";
import type { Assets } from "../load.js";
import type { PlayOptions } from "../rig.js";
import type { RigOptions } from "./shared.js";
/** The rig lies in the group's xy plane, in its own units, with y up. It is seen from both sides. */
export declare class ThreeRig extends THREE.Group {
    #private;
    /** Tracks, skins, events, bones and the rest. A change made here shows after the next `update`. */
    rig: import("../rig.js").Rig;
    /**
     * @param {Assets} assets
     * @param {RigOptions & {renderer?: THREE.WebGLRenderer}} [options] With `renderer`, the textures are
     *   uploaded now and not in the first frame.
     */
    constructor(assets: Assets, { renderer, ...options }?: RigOptions & {
        renderer?: THREE.WebGLRenderer;
    });
    /** Fades every slot, from 0 to 1. Three's groups have no alpha of their own. */
    get opacity(): number;
    set opacity(value: number);
    /** As `Rig.play`. @param {string} name @param {PlayOptions} [options] */
    play(name: string, options?: PlayOptions): void;
    /** Advances the rig and shows its pose. @param {number} dt Seconds. */
    update(dt: number): void;
    /** Leaves the scene. The textures go with the last rig that uses them. */
    destroy(): void;
}
