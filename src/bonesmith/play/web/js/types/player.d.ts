import { DrawnRig } from "./drawn-rig.js";
import type { PlayerOptions } from "./drawn-rig.js";
import type { Assets } from "./load.js";
/** The element's top left corner is the rig's origin, and one CSS pixel is one unit. Scale it with CSS. */
export declare class RigPlayer extends DrawnRig {
    /** @param {HTMLElement} element @param {Assets} assets @param {PlayerOptions} [options] */
    constructor(element: HTMLElement, assets: Assets, options?: PlayerOptions);
}
