// A model file as the poser wants it. engine/model.py explains each field, under its snake_case name.
import { checkModel } from "./check.js";

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 *   Skeleton units, y up: (x, y) is the bottom left corner.
 * @typedef {{name: string, parent: number, length: number, skinOnly: boolean}} Bone
 * @typedef {{name: string, bone: number, blend: number, hasDark: boolean, placeholder: number,
 *   firstVertex: number, firstDeform: number}} Slot
 * @typedef {{image: string, width: number, height: number, pma: boolean}} Page
 * @typedef {{region: string, page: number, firstUv: number, firstPoint: number}} Picture
 * @typedef {{name: string, kind: number, slot: number, vertexCount: number, firstPoint: number,
 *   firstSpan: number, deformLength: number, follows: number, color: number[], firstPicture: number,
 *   pictureCount: number, setupPicture: number, firstCorner: number, cornerCount: number, closed: boolean,
 *   constantSpeed: boolean, firstLength: number, endSlot: number, convex: boolean,
 *   inverse: boolean}} Attachment
 * @typedef {{source: number, target: number, fromOffset: number, toOffset: number, scale: number,
 *   low: number, high: number}} Mapping
 * @typedef {{name: string, kind: number, skinOnly: boolean, source: number, firstBone: number,
 *   boneCount: number, scaleYMode: number, localSource: boolean, localTarget: boolean, additive: boolean,
 *   offsets: number[], firstMapping: number, mappingCount: number, animation: number, loop: boolean,
 *   positionMode: number, spacingMode: number, rotateMode: number, x: number, y: number, rotate: number,
 *   scaleX: number, shearX: number, limit: number, step: number, spring: number}} Constraint
 * @typedef {{name: string, attachments: [number, number][], bones: number[], constraints: number[]}} Skin
 * @typedef {{blend: number, target: number, owner: number, firstKey: number, keyCount: number,
 *   canAdd: boolean, subject: number}} Channel
 * @typedef {{time: number, name: string, intValue: number, floatValue: number, string: string,
 *   audio: string | null, volume: number, balance: number}} RigEvent
 * @typedef {{name: string, duration: number, loop: boolean | null, firstChannel: number,
 *   channelCount: number, events: RigEvent[]}} Animation
 *   `loop` is what the motion spec declared, or null.
 */

/**
 * @typedef {object} Model
 * @property {Box | null} stage
 * @property {{default: number, pairs: [string, string, number][]}} mix Crossfade times, in seconds.
 * @property {number} referenceScale
 * @property {number} vertexCount
 * @property {number} deformLength
 * @property {number} springCount
 * @property {Page[]} pages
 * @property {Bone[]} bones
 * @property {Slot[]} slots
 * @property {Constraint[]} constraints
 * @property {Mapping[]} mappings
 * @property {Attachment[]} attachments
 * @property {Picture[]} pictures
 * @property {Skin[]} skins
 * @property {Animation[]} animations
 * @property {Channel[]} channels
 * @property {[number, string][]} placeholders
 * @property {Float64Array} setup
 * @property {Float64Array} points
 * @property {Float64Array} lengths
 * @property {Float64Array} keys
 * @property {Float32Array} influences
 * @property {Float32Array} uvs
 * @property {Float32Array} deforms
 * @property {Int32Array} members
 * @property {Int32Array} spans
 * @property {Int32Array} triangles
 * @property {Int32Array} orders
 */

/**
 * Makes a model of a parsed `skeleton.model.json`. Throws if it is not one, is newer, or is damaged.
 * @param {any} json
 * @param {string} [name] What messages call the file.
 * @returns {Model}
 */
export function parseModel(json, name = "the model") {
  checkModel(json, name);
  const model = { ...json };
  for (const key of ["setup", "points", "lengths", "keys"]) model[key] = new Float64Array(json[key]);
  for (const key of ["influences", "uvs", "deforms"]) model[key] = new Float32Array(json[key]);
  for (const key of ["members", "spans", "triangles", "orders"]) model[key] = new Int32Array(json[key]);
  model.channels = json.channels.map(channelOf);
  model.mappings = json.mappings.map(mappingOf);
  return model;
}

/** @param {number[]} row @returns {Channel} */
function channelOf([blend, target, owner, firstKey, keyCount, canAdd, subject]) {
  return { blend, target, owner, firstKey, keyCount, canAdd: canAdd !== 0, subject };
}

/** The file has null for a side with no limit. @param {Mapping} row @returns {Mapping} */
function mappingOf(row) {
  return { ...row, low: row.low ?? -Infinity, high: row.high ?? Infinity };
}
