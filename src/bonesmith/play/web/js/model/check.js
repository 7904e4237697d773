// Proves a model file's shape and indices, so that a damaged one is refused by name and never half played.
import { BLOCK, Blend, KEY, Kind, Step } from "./layout.js";

const FAMILY = "bonesmith-model/";
const VERSION = 1;
// base/limits.py's MODEL_NUMBERS: the most that one array of a pose may need.
const MOST_NUMBERS = 1e8;

const ARRAYS = "setup points lengths keys influences uvs deforms members spans triangles orders";
/** Each table's fields: texts, then numbers. Flags need no check, since anything reads as one. */
const TABLES = {
  pages: ["image", "width height"],
  bones: ["name", "parent length"],
  slots: ["name", "bone blend placeholder firstVertex firstDeform"],
  pictures: ["region", "page firstUv firstPoint"],
  attachments: ["name", "kind slot vertexCount firstPoint firstSpan deformLength setupPicture firstLength"],
  constraints: ["name", "kind source x y rotate scaleX shearX limit step"],
  mappings: ["", "source target fromOffset toOffset scale"],
  skins: ["name", ""],
  animations: ["name", "duration"],
  placeholders: ["1", "0"],
  channels: ["", "0 1 2 3 4 5 6"],
};

/** @param {any} json @param {string} name What messages call the file. */
export function checkModel(json, name) {
  const spec = String(json?.spec);
  if (!spec.startsWith(FAMILY)) {
    const hint = json?.skeleton
      ? "a Spine export; make a model of it with `bonesmith web`"
      : "something else";
    throw new Error(`${name} is not a skeleton.model.json, but ${hint}`);
  }
  if (spec !== FAMILY + VERSION) {
    throw new Error(`${name} is "${spec}", and this player reads "${FAMILY + VERSION}": update the player`);
  }
  const fault = firstFault(json);
  if (fault) throw new Error(`${name} is damaged at /${fault}: build it again`);
}

/** @param {any} list */
const isNumbers = (list) => Array.isArray(list) && list.every((each) => typeof each === "number");
/** Whether `count` things from `first` are among `length`. @type {(...numbers: number[]) => boolean} */
const fits = (first, count, length) =>
  first >>> 0 === first && count >>> 0 === count && first + count <= length;
/** @param {number} index @param {any[]} list */
const isIn = (index, list) => fits(index, 1, list.length);
/** @param {number} index @param {any[]} list */
const isInOrNone = (index, list) => index === -1 || isIn(index, list);
/** @param {any} indices @param {any[]} list */
const areIn = (indices, list) =>
  isNumbers(indices) && indices.every((/** @type {number} */ i) => isIn(i, list));
/** @param {string} text */
const words = (text) => text.split(" ").filter(Boolean);

/** @param {any} json @returns {string | undefined} A JSON Pointer, less its first slash. */
function firstFault(json) {
  const misshapen =
    words(ARRAYS).find((key) => !isNumbers(json[key])) ??
    Object.keys(TABLES).find((key) => !Array.isArray(json[key])) ??
    words("vertexCount deformLength springCount").find((key) => !fits(0, json[key], MOST_NUMBERS));
  if (misshapen) return misshapen;
  for (const [table, [texts, numbers]] of Object.entries(TABLES)) {
    for (const [index, row] of json[table].entries()) {
      const field =
        words(texts).find((key) => typeof row?.[key] !== "string") ??
        words(numbers).find((key) => typeof row?.[key] !== "number");
      if (field) return `${table}/${index}/${field}`;
    }
  }
  const { bones, slots, constraints, mix } = json;
  if (json.setup.length !== BLOCK * (bones.length + slots.length + constraints.length)) return "setup";
  if (typeof json.referenceScale !== "number") return "referenceScale";
  if (typeof mix?.default !== "number" || !mix.pairs?.every?.(Array.isArray)) return "mix";
  for (const [table, isSound] of Object.entries(rules(json))) {
    const index = json[table].findIndex(
      (/** @type {any} */ row, /** @type {number} */ i) => !isSound(row, i),
    );
    if (index >= 0) return `${table}/${index}`;
  }
}

/** What each row of a table must satisfy. @param {any} json @returns {Record<string, (row: any, index: number) => boolean>} */
function rules(json) {
  const { bones, slots, constraints, attachments, placeholders, pictures, animations } = json;
  return {
    bones: (bone, index) => bone.parent === -1 || fits(bone.parent, 1, index),
    slots: (slot) =>
      isIn(slot.bone, bones) && fits(slot.blend, 1, 4) && isInOrNone(slot.placeholder, placeholders),
    placeholders: ([slot]) => isIn(slot, slots),
    members: (bone) => isIn(bone, bones),
    orders: (slot) => isIn(slot, slots),
    spans: (span, index) => fits(span, 0, json.influences.length / 4) && !(span < json.spans[index - 1]),
    influences: (number, index) => index % 4 > 0 || isIn(number, bones),
    pictures: (picture) => isIn(picture.page, json.pages),
    attachments: (each) =>
      isIn(each.slot, slots) &&
      isIn(each.follows, attachments) &&
      isInOrNone(each.endSlot, slots) &&
      isNumbers(each.color) &&
      fits(each.kind, 1, Kind.POINT + 1) &&
      fits(slots[each.slot].firstVertex, each.vertexCount, json.vertexCount) &&
      fits(slots[each.slot].firstDeform, each.deformLength, json.deformLength) &&
      (each.firstSpan < 0
        ? fits(each.firstPoint, each.vertexCount, json.points.length / 2)
        : fits(each.firstSpan, each.vertexCount + 1, json.spans.length)) &&
      fits(each.firstCorner, each.cornerCount, json.triangles.length) &&
      json.triangles
        .slice(each.firstCorner, each.firstCorner + each.cornerCount)
        .every((/** @type {number} */ corner) => fits(corner, 1, each.vertexCount)) &&
      fits(each.firstPicture, each.pictureCount, pictures.length) &&
      fits(each.setupPicture, 1, each.pictureCount || 1) &&
      pictures
        .slice(each.firstPicture, each.firstPicture + each.pictureCount)
        .every((/** @type {any} */ { firstUv }) => fits(firstUv, 2 * each.vertexCount, json.uvs.length)),
    constraints: (each) =>
      fits(each.kind, 1, Step.BONE) &&
      isNumbers(each.offsets) &&
      fits(each.firstBone, each.boneCount, json.members.length) &&
      fits(each.firstMapping, each.mappingCount, json.mappings.length) &&
      (each.kind === Step.SLIDER
        ? (each.source === -1 || (isIn(each.source, bones) && each.mappingCount > 0)) &&
          isIn(each.animation, animations)
        : isIn(each.source, each.kind === Step.PATH ? slots : bones)) &&
      (each.kind !== Step.PHYSICS || (each.step > 0 && fits(each.spring, 1, json.springCount))),
    skins: (skin) =>
      areIn(skin.bones, bones) &&
      areIn(skin.constraints, constraints) &&
      skin.attachments?.every?.(
        (/** @type {any} */ pair) => isIn(pair?.[0], placeholders) && isIn(pair[1], attachments),
      ),
    animations: (each) =>
      fits(each.firstChannel, each.channelCount, json.channels.length) &&
      each.events?.every?.((/** @type {any} */ event) => typeof event?.time === "number"),
    channels: ([blend, target, owner, firstKey, keyCount, , subject]) =>
      fits(blend, 1, Blend.RESET + 1) &&
      fits(target, 1, targetCount(json, blend)) &&
      (owner === -1 || fits(owner, 1, bones.length + constraints.length)) &&
      keyCount > 0 &&
      fits(firstKey, keyCount, json.keys.length / KEY) &&
      ((blend !== Blend.DEFORM && blend !== Blend.SEQUENCE) || isIn(subject, attachments)),
  };
}

/** @param {any} json @param {number} blend */
function targetCount(json, blend) {
  if (blend <= Blend.SWITCH) return json.setup.length;
  if (blend === Blend.RESET) return json.springCount;
  return json.slots.length + (blend >= Blend.ORDER ? 1 : 0);
}
