import type { Animation, Box, Model, Skin } from "./model/model.js";
export type Assets = {
    model: Model;
    /**
     * One for each of `model.pages`, decoded.
     */
    images: HTMLImageElement[];
    animations: Animation[];
    skins: Skin[];
    /**
     * The box that the rig declares, if any.
     */
    stage: Box | null;
};
export type Source = {
    /**
     * Of a `skeleton.model.json`. Its images are found relative to it.
     */
    modelUrl?: string | URL;
    /**
     * The file's content, already parsed, in place of fetching it.
     */
    json?: unknown;
    /**
     * Where an image is, given its path in the model.
     */
    imageUrl?: (path: string) => string | URL;
    signal?: AbortSignal;
};
/**
 * Rejects with an error that names the file that is missing, damaged or too new.
 * @param {string | URL | Source} source
 * @returns {Promise<Assets>}
 */
export declare function loadModel(source: string | URL | Source): Promise<Assets>;
