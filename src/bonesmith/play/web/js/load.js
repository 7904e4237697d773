// Fetching a model and its images.
import { parseModel } from "./model/model.js";

/** @import { Animation, Box, Model, Skin } from "./model/model.js" */

/**
 * What any number of players and adapters share.
 * @typedef {object} Assets
 * @property {Model} model
 * @property {HTMLImageElement[]} images One for each of `model.pages`, decoded.
 * @property {Animation[]} animations
 * @property {Skin[]} skins
 * @property {Box | null} stage The box that the rig declares, if any.
 */

/**
 * @typedef {object} Source
 * @property {string | URL} [modelUrl] Of a `skeleton.model.json`. Its images are found relative to it.
 * @property {unknown} [json] The file's content, already parsed, in place of fetching it.
 * @property {(path: string) => string | URL} [imageUrl] Where an image is, given its path in the model.
 * @property {AbortSignal} [signal]
 */

/**
 * Rejects with an error that names the file that is missing, damaged or too new.
 * @param {string | URL | Source} source
 * @returns {Promise<Assets>}
 */
export async function loadModel(source) {
  /** @type {Source} */
  const given = typeof source === "string" || source instanceof URL ? { modelUrl: source } : (source ?? {});
  if (!given.modelUrl && !given.json) throw new TypeError("loadModel needs a URL, or {modelUrl} or {json}");
  const url = new URL(given.modelUrl ?? "", document.baseURI);
  const name = given.modelUrl && url.protocol !== "data:" ? `model "${given.modelUrl}"` : "the model";
  const model = parseModel(given.json ?? (await fetchJson(url, name, given.signal)), name);
  const locate =
    given.imageUrl ?? ((path) => new URL(path.split("/").map(encodeURIComponent).join("/"), url));
  const images = await Promise.all(model.pages.map(({ image }) => loadImage(image, locate(image), name)));
  given.signal?.throwIfAborted();
  return { model, images, animations: model.animations, skins: model.skins, stage: model.stage };
}

/** @param {URL} url @param {string} name @param {AbortSignal} [signal] */
async function fetchJson(url, name, signal) {
  const response = await fetch(url, { signal }).catch((cause) => {
    signal?.throwIfAborted();
    const hint = url.protocol === "file:" ? "; serve its folder over HTTP, or use `bonesmith web`" : "";
    throw new Error(`${name} could not be fetched${hint}`, { cause });
  });
  if (!response.ok) throw new Error(`${name} could not be fetched: HTTP ${response.status}`);
  return response.json().catch((cause) => {
    signal?.throwIfAborted();
    throw new Error(`${name} is not JSON: ${cause.message}`, { cause });
  });
}

/** @param {string} path @param {string | URL} url @param {string} owner @returns {Promise<HTMLImageElement>} */
function loadImage(path, url, owner) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    // WebGL refuses another origin's image unless it was asked for in this way.
    image.crossOrigin = "anonymous";
    // decode() only warms the cache, and can reject for a sound image when many are large.
    image.onload = () => image.decode().then(done, done);
    const done = () => resolve(image);
    image.src = String(url);
    const cors = image.src.startsWith(`${origin}/`) ? "" : "; another origin must allow CORS";
    const where = image.src.startsWith("data:") ? "" : ` (looked at ${url}${cors})`;
    image.onerror = () => reject(new Error(`image "${path}" of ${owner} is missing or damaged${where}`));
  });
}
