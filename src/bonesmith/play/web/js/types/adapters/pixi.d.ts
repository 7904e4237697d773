import * as PIXI from "pixi.js";
import type { Assets } from "../load.js";
import type { PlayOptions } from "../rig.js";
import type { RigOptions } from "./shared.js";
/** Its origin is the skeleton's, a unit is a pixel, and the rig stands upright. Children go in front. */
export declare class PixiRig extends PIXI.ViewContainer {
    #private;
    /** Tracks, skins, events, bones and the rest. A change made here shows after the next `update`. */
    rig: import("../rig.js").Rig;
    /** @readonly */
    readonly renderPipeId = "bonesmith";
    batched: boolean;
    allowChildren: boolean;
    /**
     * @param {Assets} assets
     * @param {RigOptions & {ticker?: PIXI.Ticker | null}} [options] `ticker` drives the rig, and is
     *   `Ticker.shared` by default. With null, call `update` yourself.
     */
    constructor(assets: Assets, { ticker, ...options }?: RigOptions & {
        ticker?: PIXI.Ticker | null;
    });
    /** As `Rig.play`. @param {string} name @param {PlayOptions} [options] */
    play(name: string, options?: PlayOptions): void;
    /** Advances the rig and shows its pose. @param {number} dt Seconds. */
    update(dt: number): void;
    /** The textures go with the last rig that uses them. @param {PIXI.DestroyOptions} [options] */
    destroy(options?: PIXI.DestroyOptions): void;
    /** @protected */
    protected updateBounds(): void;
    /**
     * PixiJS calls this as it builds its batches.
     * @param {PIXI.InstructionSet} instructions @param {PIXI.Renderer} renderer @param {PIXI.RenderLayer} layer
     */
    collectRenderablesSimple(instructions: PIXI.InstructionSet, renderer: PIXI.Renderer, layer: PIXI.RenderLayer): void;
}
