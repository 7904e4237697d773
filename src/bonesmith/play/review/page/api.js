// Talking to desk.py, and the shapes that it sends.
import { loadModel } from "../../web/js/load.js";

/** @import { Assets } from "../../web/js/load.js" */
/** @import { Box } from "../../web/js/model/model.js" */

/**
 * @typedef {{kind: "bone" | "slot" | "rig", name: string}} Target
 * @typedef {[number, number]} Point World units, y up.
 * @typedef {{animation: string | null, fps: number, frame: number, skin: string | null, point: Point | null,
 *   leadIn: number}} Context
 * @typedef {{id: string, sourceHash: string, frameStart: number, frameEnd: number, target: Target,
 *   category: string, summary: string, context: Context, resolved: boolean, createdAt: string}} Comment
 * @typedef {{revision: number, builds: Record<string, {status: string}>, feedback: Comment[]}} Feedback
 * @typedef {{hash: string, fps: number, skin: string | null}} About
 * @typedef {About & {assets: Assets}} Build
 * @typedef {{build: About, against: About | null, edition: number, problems: string[],
 *   feedback: Feedback | null}} State
 * @typedef {{kind: "frames" | "video" | "pose", name: string, animations: (string | null)[] | null,
 *   fps?: number, indices?: number[], box?: Box | null, background?: number[] | null, skin?: string | null,
 *   leadIn?: number | null}} Source
 * @typedef {{title: string, animation: string | null, skin: string | null, fps: number | null,
 *   against: string | null, sources: Source[], savedIn: string}} Setup
 * @typedef {{time: number, slots: string[], bone: string | null, code: string, severity: string,
 *   message: string, fix: string}} Finding
 */

/** Leaves out what is null. @param {string} route @param {Record<string, string | number | null>} query */
export function address(route, query) {
  const given = Object.entries(query).filter(([, value]) => value !== null);
  return `${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** Posts `body`, if there is one. Rejects with the server's reason. @param {string} url @param {object} [body] */
export async function ask(url, body) {
  // JSON would spell half an emoji as an escape that is not Unicode.
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
  const response = await fetch(url, body && { method: "POST", body: JSON.stringify(body, whole) }).catch(
    () => {
      throw new Error("The server has stopped. Run `bonesmith review` again, and open its new address.");
    },
  );
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {About} about @returns {Promise<Build>} */
export async function loadBuild(about) {
  const build = about.hash;
  const imageUrl = (/** @type {string} */ path) => address("image", { build, path });
  return { ...about, assets: await loadModel({ modelUrl: address("model", { build }), imageUrl }) };
}
