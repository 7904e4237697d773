import type { Model } from "../model/model.js";
/** @param {Model} model */
export declare function tablesOf(model: Model): Tables;
/** An attachment's influences, sorted by bone so that skinning reads each bone's transform once. */
export declare class Weights {
    /** By influence: its place in the file's order, which deforms follow, and where its vertex's x goes. */
    sources: Int32Array<ArrayBuffer>;
    targets: Int32Array<ArrayBuffer>;
    /** By influence: its x and y times its weight, then the weight. */
    pulls: Float64Array<ArrayBuffer>;
    /** The bones, and where the influences of each end. */
    bones: Int32Array<ArrayBuffer>;
    ends: Int32Array<ArrayBuffer>;
    /**
     * @param {ArrayLike<number>} influences Four numbers each: bone, x, y, weight.
     * @param {Int32Array} spans Where each vertex's influences start, and where the last one's end.
     */
    constructor(influences: ArrayLike<number>, spans: Int32Array);
}
/** A `Mapping` of one fixed shape. Reading a fraction from objects of several shapes puts it on the heap. */
declare class FixedMapping {
    source: number;
    target: number;
    fromOffset: number;
    toOffset: number;
    scale: number;
    low: number;
    high: number;
}
export declare class Tables {
    #private;
    mappings: (FixedMapping & import("../model/model.js").Mapping)[];
    parents: Int32Array<ArrayBuffer>;
    boneLengths: Float64Array<ArrayBuffer>;
    /** The bones in depth-first order, and for each bone where its descendants start and stop in it. */
    tree: Int32Array<ArrayBuffer>;
    starts: Int32Array<ArrayBuffer>;
    stops: Int32Array<ArrayBuffer>;
    /** By attachment; null for one that is skinned to its slot's bone alone. */
    weights: (Weights | null)[];
    /** Scratch for adding up weighted vertices; all zero between uses. */
    sums: Float64Array<ArrayBuffer>;
    /** Scratch for a path constraint: world points, the distance to each curve's end, and stops' spacing. */
    pathPoints: Float64Array<ArrayBuffer>;
    pathEnds: Float64Array<ArrayBuffer>;
    gaps: Float64Array<ArrayBuffer>;
    reaches: Float64Array<ArrayBuffer>;
    referenceScale: number;
    /** @param {Model} model */
    constructor(model: Model);
}
export {};
