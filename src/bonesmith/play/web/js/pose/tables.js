// What the solver works out once for a model, and all its instances share.

/** @import { Model } from "../model/model.js" */

/** @type {WeakMap<Model, Tables>} */
const known = new WeakMap();

/** @param {Model} model */
export function tablesOf(model) {
  const tables = known.get(model) ?? new Tables(model);
  known.set(model, tables);
  return tables;
}

class Tables {
  /** @param {Model} model */
  constructor({ bones, influences, constraints, attachments }) {
    this.parents = Int32Array.from(bones, (bone) => bone.parent);
    this.boneLengths = Float64Array.from(bones, (bone) => bone.length);
    /** The bones in depth-first order, and for each bone where its descendants start and stop in it. */
    this.tree = new Int32Array(bones.length);
    this.starts = new Int32Array(bones.length);
    this.stops = new Int32Array(bones.length);
    this.#orderDepthFirst();
    /** By influence: its bone, and its x and y times its weight, then the weight. */
    this.pullBones = new Int32Array(influences.length / 4);
    this.pulls = new Float64Array(this.pullBones.length * 3);
    for (let index = 0; index < this.pullBones.length; index++) {
      const weight = influences[4 * index + 3];
      this.pullBones[index] = influences[4 * index];
      this.pulls[3 * index] = influences[4 * index + 1] * weight;
      this.pulls[3 * index + 1] = influences[4 * index + 2] * weight;
      this.pulls[3 * index + 2] = weight;
    }
    const vertices = attachments.reduce((most, each) => Math.max(most, each.vertexCount), 0);
    const stops = constraints.reduce((most, each) => Math.max(most, each.boneCount), 0) + 1;
    /** Scratch for a path constraint: world points, the distance to each curve's end, and stops' spacing. */
    this.pathPoints = new Float64Array(2 * vertices);
    this.pathEnds = new Float64Array(vertices);
    this.gaps = new Float64Array(stops);
    this.reaches = new Float64Array(stops);
  }

  #orderDepthFirst() {
    const { parents, tree, starts, stops } = this;
    const sizes = parents.map(() => 1);
    for (let bone = parents.length - 1; bone >= 0; bone--)
      if (parents[bone] >= 0) sizes[parents[bone]] += sizes[bone];
    // The next free position below each bone, one along so that roots have an entry too.
    const free = new Int32Array(parents.length + 1);
    parents.forEach((parent, bone) => {
      const position = free[parent + 1];
      free[parent + 1] = stops[bone] = position + sizes[bone];
      free[bone + 1] = starts[bone] = position + 1;
      tree[position] = bone;
    });
  }
}
