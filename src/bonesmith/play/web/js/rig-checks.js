// Checks of what a caller hands to a Rig, made before anything changes.

/**
 * The index of the row with this name. Throws with the real names if there is none.
 * @param {readonly {name: string}[]} rows @param {unknown} name @param {string} what
 */
export function indexOf(rows, name, what) {
  for (let i = 0; i < rows.length; i++) if (rows[i].name === name) return i;
  throw unknown(
    what,
    name,
    rows.map((row) => row.name),
  );
}

/** @param {string} what @param {unknown} name @param {readonly string[]} names */
export function unknown(what, name, names) {
  const real = names.map((each) => JSON.stringify(each)).join(", ");
  return new RangeError(
    `no ${what} named ${JSON.stringify(name)}; ${real ? `choose from ${real}` : "there are none"}`,
  );
}

/** Throws unless the value is a finite number in the range. @param {number} value @param {string} what */
export function checked(value, what, low = -Infinity, high = Infinity) {
  if (Number.isFinite(value) && value >= low && value <= high) return value;
  const range = high < Infinity ? ` from ${low} to ${high}` : low > -Infinity ? `, ${low} or more` : "";
  const given = typeof value === "string" ? `"${value}"` : value;
  throw new RangeError(`${what} must be a finite number${range}, not ${given}`);
}
