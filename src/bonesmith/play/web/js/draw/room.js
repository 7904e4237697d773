/**
 * `array` if it has room for `length` numbers, else a copy with that and half as much again.
 * @template {Float64Array | Float32Array | Int32Array | Uint32Array | Uint8Array} T
 * @param {T} array
 * @param {number} length
 * @returns {T}
 */
export function withRoom(array, length) {
  if (length <= array.length) return array;
  const larger = new /** @type {any} */ (array).constructor(length + (length >> 1));
  larger.set(array);
  return larger;
}
