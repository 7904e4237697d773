import { DrawnRig } from "./drawn-rig.js";
declare const Base: {
    new (): HTMLElement;
    prototype: HTMLElement;
};
/** Fires `load` and `error`, and `rigevent` and `complete` with what the player tells in `detail`. */
export declare class BonesmithRig extends Base {
    #private;
    static observedAttributes: string[];
    /** Null until `load`, and after the element leaves the page. @type {DrawnRig | null} */
    player: DrawnRig | null;
    constructor();
}
export {};
