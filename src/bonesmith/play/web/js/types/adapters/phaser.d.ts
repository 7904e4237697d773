import Phaser from "phaser";
import type { Assets } from "../load.js";
import type { PlayOptions } from "../rig.js";
import type { Context, Matrix } from "./phaser-batch.js";
import type { RigOptions } from "./shared.js";
export type Renderer = Phaser.Renderer.WebGL.WebGLRenderer;
declare const { Container, GetCalcMatrix }: typeof Phaser.GameObjects;
/**
 * Its origin is the skeleton's, a unit is a pixel, and the rig stands upright. Children go in front.
 * It adds itself to the scene and plays with it; after `setActive(false)`, call `update` yourself.
 */
export declare class PhaserRig extends Container {
    #private;
    /** Tracks, skins, events, bones and the rest. A change made here shows after the next `update`. */
    rig: import("../rig.js").Rig;
    /** @param {Phaser.Scene} scene @param {Assets} assets @param {RigOptions} [options] */
    constructor(scene: Phaser.Scene, assets: Assets, options?: RigOptions);
    /** As `Rig.play`. @param {string} name @param {PlayOptions} [options] */
    play(name: string, options?: PlayOptions): void;
    /**
     * Advances the rig and shows its pose.
     * @param {number} dt Seconds.
     * @param {number} [fromGroup] A group with `runChildUpdate` passes a time and a delta. That call is ignored.
     */
    update(dt: number, fromGroup?: number): void;
    /** The box round the rig and its children, in the world. @param {Phaser.Geom.Rectangle} [output] */
    getBounds(output?: Phaser.Geom.Rectangle): Phaser.Geom.Rectangle;
    addedToScene(): void;
    removedFromScene(): void;
    /** @protected @param {number} _time @param {number} milliseconds */
    protected preUpdate(_time: number, milliseconds: number): void;
    /** @protected */
    protected preDestroy(): void;
    /**
     * Called with no `this`.
     * @protected
     * @param {Renderer} renderer @param {PhaserRig} rig @param {Context} context @param {Matrix} [parent]
     */
    protected renderWebGL(renderer: Renderer, rig: PhaserRig, context: Context, parent?: Matrix): void;
}
export {};
