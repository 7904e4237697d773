// What the solver works out once for a model, and all its instances share.
import { Kind } from "../model/layout.js";

/** @import { Attachment, Model } from "../model/model.js" */

/** @type {WeakMap<Model, Tables>} */
const known = new WeakMap();

/** @param {Model} model */
export function tablesOf(model) {
  const tables = known.get(model) ?? new Tables(model);
  known.set(model, tables);
  return tables;
}

/** An attachment's influences, sorted by bone so that skinning reads each bone's transform once. */
export class Weights {
  /**
   * @param {ArrayLike<number>} influences Four numbers each: bone, x, y, weight.
   * @param {Int32Array} spans Where each vertex's influences start, and where the last one's end.
   */
  constructor(influences, spans) {
    const first = spans[0];
    const owners = new Int32Array(spans[spans.length - 1] - first);
    for (let vertex = 0; vertex < spans.length - 1; vertex++)
      owners.fill(vertex, spans[vertex] - first, spans[vertex + 1] - first);
    const boneOf = (/** @type {number} */ source) => influences[4 * (first + source)];
    /** By influence: its place in the file's order, which deforms follow, and where its vertex's x goes. */
    this.sources = owners.map((_, index) => index).sort((one, other) => boneOf(one) - boneOf(other));
    this.targets = this.sources.map((source) => 2 * owners[source]);
    /** By influence: its x and y times its weight, then the weight. */
    this.pulls = new Float64Array(3 * owners.length);
    const ends = new Map();
    this.sources.forEach((source, index) => {
      const at = 4 * (first + source);
      const weight = influences[at + 3];
      this.pulls[3 * index] = influences[at + 1] * weight;
      this.pulls[3 * index + 1] = influences[at + 2] * weight;
      this.pulls[3 * index + 2] = weight;
      ends.set(boneOf(source), index + 1);
    });
    /** The bones, and where the influences of each end. */
    this.bones = Int32Array.from(ends.keys());
    this.ends = Int32Array.from(ends.values());
  }
}

/**
 * An unweighted path as a weighted one, so that constraints have one way to skin a path into doubles.
 * @param {Model} model @param {Attachment} path
 */
function wholeWeights({ slots, points }, { slot, firstPoint, vertexCount }) {
  const influences = [];
  for (let point = firstPoint; point < firstPoint + vertexCount; point++)
    influences.push(slots[slot].bone, points[2 * point], points[2 * point + 1], 1);
  return new Weights(
    influences,
    new Int32Array(vertexCount + 1).map((_, vertex) => vertex),
  );
}

/** A `Mapping` of one fixed shape. Reading a fraction from objects of several shapes puts it on the heap. */
class FixedMapping {
  source = 0;
  target = 0;
  fromOffset = NaN;
  toOffset = NaN;
  scale = NaN;
  low = NaN;
  high = NaN;
}

export class Tables {
  referenceScale = NaN;

  /** @param {Model} model */
  constructor(model) {
    const { bones, constraints, attachments } = model;
    this.referenceScale = model.referenceScale;
    this.mappings = model.mappings.map((row) => Object.assign(new FixedMapping(), row));
    this.parents = Int32Array.from(bones, (bone) => bone.parent);
    this.boneLengths = Float64Array.from(bones, (bone) => bone.length);
    /** The bones in depth-first order, and for each bone where its descendants start and stop in it. */
    this.tree = new Int32Array(bones.length);
    this.starts = new Int32Array(bones.length);
    this.stops = new Int32Array(bones.length);
    this.#orderDepthFirst();
    /** @type {Map<number, Weights>} Linked meshes share theirs. */
    const bySpan = new Map();
    /** By attachment; null for one that is skinned to its slot's bone alone. */
    this.weights = attachments.map((attachment) => {
      const { kind, firstSpan, vertexCount } = attachment;
      if (firstSpan < 0) return kind === Kind.PATH ? wholeWeights(model, attachment) : null;
      const spans = model.spans.subarray(firstSpan, firstSpan + vertexCount + 1);
      const weights = bySpan.get(firstSpan) ?? new Weights(model.influences, spans);
      bySpan.set(firstSpan, weights);
      return weights;
    });
    const vertices = attachments.reduce((most, each) => Math.max(most, each.vertexCount), 0);
    const stops = constraints.reduce((most, each) => Math.max(most, each.boneCount), 0) + 1;
    /** Scratch for adding up weighted vertices; all zero between uses. */
    this.sums = new Float64Array(2 * vertices);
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
