import { Rig } from "./rig.js";
import type { Assets } from "./load.js";
import type { Box } from "./model/model.js";
export type Limit = {
    code: string;
    slot?: string | null;
    message: string;
};
export type Renderer = {
    view?: Box | null;
    syncPixelRatio(): void;
    draw(pose: any): void;
    dispose(): void;
};
export type PlayerOptions = {
    /**
     * Elements placed by CSS (the default), or WebGL.
     */
    mode?: "dom" | "canvas";
    skin?: string | string[] | null;
    /**
     * Nothing outside it need be drawn.
     */
    view?: Box;
    /**
     * Told of each limit once. By default, the console is.
     */
    report?: (limit: Limit) => void;
};
export declare class DrawnRig extends Rig {
    /** What this mode has so far been unable to show. @type {Limit[]} */
    limits: Limit[];
    renderer: Renderer;
    /**
     * @param {new (element: HTMLElement, assets: Assets, options: any) => Renderer} Renderer
     * @param {HTMLElement} element @param {Assets} assets @param {PlayerOptions} [options]
     */
    constructor(Renderer: new (element: HTMLElement, assets: Assets, options: any) => Renderer, element: HTMLElement, assets: Assets, { skin, view, report }?: PlayerOptions);
    /** Shows the pose as it stands. */
    draw(): void;
    /** `advance`, then `draw`. @param {number} seconds */
    frame(seconds: number): void;
    dispose(): void;
}
/** Throws for a mode that does not exist. @param {string} mode */
export declare function isDomMode(mode: string): mode is "dom";
