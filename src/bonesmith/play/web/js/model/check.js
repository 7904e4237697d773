/** @param {any} json @param {string} name */
export function checkModel(json, name) {
  if (json?.spec !== "bonesmith-model/1") throw new Error(`${name} is not a bonesmith model`);
}
