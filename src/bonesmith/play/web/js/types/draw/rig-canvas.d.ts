import type { Assets } from "../load.js";
import type { Pose } from "../pose/pose.js";
import type { Report } from "./painter.js";
export type PlacedRig = {
    /**
     * A `Rig`. One may be placed several times.
     */
    rig: {
        pose: Pose;
    };
    /**
     * Where its origin is, in CSS px from the canvas's left.
     */
    x?: number;
    /**
     * The same from the canvas's top.
     */
    y?: number;
    /**
     * CSS px in a unit; 1 by default.
     */
    scale?: number;
    /**
     * Mirrors it about its origin.
     */
    flipX?: boolean;
};
/** It has a WebGL context of its own, of which a page may have about 16. */
export declare class RigCanvas {
    #private;
    /**
     * Throws if the browser has no WebGL 2.
     * @param {HTMLElement} element Gets a transparent canvas that fills it, so it needs a size of its own.
     * @param {Assets | Assets[]} assets Those of every rig that will be drawn.
     * @param {{report?: Report}} [options] `report` is told what cannot be shown; by default, the console is.
     */
    constructor(element: HTMLElement, assets: Assets | Assets[], { report }?: {
        report?: Report;
    });
    /** Replaces the picture with these rigs as they are posed now, back to front. @param {PlacedRig[]} rigs */
    draw(rigs: PlacedRig[]): void;
    /** Takes up a new CSS scale or device pixel ratio now, rather than in a moment. */
    syncPixelRatio(): void;
    dispose(): void;
}
