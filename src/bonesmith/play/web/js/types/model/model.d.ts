export type Box = {
    x: number;
    y: number;
    width: number;
    height: number;
};
export type Bone = {
    name: string;
    parent: number;
    length: number;
    skinOnly: boolean;
};
export type Slot = {
    name: string;
    bone: number;
    blend: number;
    hasDark: boolean;
    placeholder: number;
    firstVertex: number;
    firstDeform: number;
};
export type Page = {
    image: string;
    width: number;
    height: number;
    pma: boolean;
};
export type Picture = {
    region: string;
    page: number;
    firstUv: number;
    firstPoint: number;
};
export type Attachment = {
    name: string;
    kind: number;
    slot: number;
    vertexCount: number;
    firstPoint: number;
    firstSpan: number;
    deformLength: number;
    follows: number;
    color: number[];
    firstPicture: number;
    pictureCount: number;
    setupPicture: number;
    firstCorner: number;
    cornerCount: number;
    closed: boolean;
    constantSpeed: boolean;
    firstLength: number;
    endSlot: number;
    convex: boolean;
    inverse: boolean;
};
export type Mapping = {
    source: number;
    target: number;
    fromOffset: number;
    toOffset: number;
    scale: number;
    low: number;
    high: number;
};
export type Constraint = {
    name: string;
    kind: number;
    skinOnly: boolean;
    source: number;
    firstBone: number;
    boneCount: number;
    scaleYMode: number;
    localSource: boolean;
    localTarget: boolean;
    additive: boolean;
    offsets: number[];
    firstMapping: number;
    mappingCount: number;
    animation: number;
    loop: boolean;
    positionMode: number;
    spacingMode: number;
    rotateMode: number;
    x: number;
    y: number;
    rotate: number;
    scaleX: number;
    shearX: number;
    limit: number;
    step: number;
    spring: number;
};
export type Skin = {
    name: string;
    attachments: [number, number][];
    bones: number[];
    constraints: number[];
};
export type Channel = {
    blend: number;
    target: number;
    owner: number;
    firstKey: number;
    keyCount: number;
    canAdd: boolean;
    subject: number;
};
export type RigEvent = {
    time: number;
    name: string;
    intValue: number;
    floatValue: number;
    string: string;
    audio: string | null;
    volume: number;
    balance: number;
};
export type Animation = {
    name: string;
    duration: number;
    loop: boolean | null;
    firstChannel: number;
    channelCount: number;
    events: RigEvent[];
};
export type Model = {
    stage: Box | null;
    /**
     * Crossfade times, in seconds.
     */
    mix: {
        default: number;
        pairs: [string, string, number][];
    };
    referenceScale: number;
    vertexCount: number;
    deformLength: number;
    springCount: number;
    pages: Page[];
    bones: Bone[];
    slots: Slot[];
    constraints: Constraint[];
    mappings: Mapping[];
    attachments: Attachment[];
    pictures: Picture[];
    skins: Skin[];
    animations: Animation[];
    channels: Channel[];
    placeholders: [number, string][];
    setup: Float64Array;
    points: Float64Array;
    lengths: Float64Array;
    keys: Float64Array;
    influences: Float32Array;
    uvs: Float32Array;
    deforms: Float32Array;
    members: Int32Array;
    spans: Int32Array;
    triangles: Int32Array;
    orders: Int32Array;
};
/**
 * Makes a model of a parsed `skeleton.model.json`. Throws if it is not one, is newer, or is damaged.
 * @param {any} json
 * @param {string} [name] What messages call the file.
 * @returns {Model}
 */
export declare function parseModel(json: any, name?: string): Model;
