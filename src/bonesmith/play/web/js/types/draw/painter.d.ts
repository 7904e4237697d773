import type { Assets } from "../load.js";
import type { Geometry } from "./geometry.js";
export type Texture = {
    image: HTMLImageElement;
    pma: boolean;
    texture: WebGLTexture | null;
    unit: number;
};
export type Report = (limit: {
    code: string;
    slot: string | null;
    message: string;
}) => void;
/** The canvas is left transparent where nothing is drawn, and premultiplied. */
export declare class Painter {
    #private;
    gl: WebGL2RenderingContext;
    /** The longest side that the canvas may be given, in pixels. */
    longestSide: number;
    /**
     * @param {HTMLCanvasElement | OffscreenCanvas} canvas
     * @param {() => void} restored Called when a lost context is back, and all must be painted again.
     */
    constructor(canvas: HTMLCanvasElement | OffscreenCanvas, restored: () => void);
    /**
     * The textures of `assets`, one a page, which last until each `hold` has had its `release`.
     * @param {Assets} assets @param {Report} [report]
     */
    hold(assets: Assets, report?: Report): Texture[];
    /** @param {Assets} assets */
    release(assets: Assets): void;
    /**
     * Paints into the viewport. It keeps each vertex's texture unit in the spare byte of `geometry.dark`.
     * @param {Geometry} geometry @param {Texture[]} textures By the page numbers of its runs.
     * @param {Float32Array} frame Takes positions to the viewport's -1..1: x and y factors, then offsets.
     */
    paint(geometry: Geometry, textures: Texture[], frame: Float32Array): void;
    /**
     * Ends a picture that was painted within this many pixels of the bottom left corner. A glow leaves colour
     * above alpha, which browsers compose in different ways, so alpha is raised to meet it.
     * @param {number} width @param {number} height
     */
    finish(width: number, height: number): void;
    /** Gives the context back now: a page may have only about 16. */
    dispose(): void;
}
