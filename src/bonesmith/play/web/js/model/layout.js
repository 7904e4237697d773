// The numbering of a model file, as in engine/layout.py and the mode tuples of formats/spine/document.py.

/** Radians in a degree, with the runtimes' own short pi: a straight IK limb magnifies the difference. */
// biome-ignore lint/suspicious/noApproximativeNumericConstant: the short pi is the point
export const RADIANS = 3.1415927 / 180;

/** Values in the block of a bone, a slot or a constraint. Bones come first, then slots, then constraints. */
export const BLOCK = 8;
/** Numbers in a world transform: the x axis, the y axis and the origin, as in CSS `matrix()`. */
export const WORLD = 6;
/** Numbers in a row of `keys`: time, value, ease, two Bezier handles (time, value), data. */
export const KEY = 8;

export const BoneField = /** @type {const} */ ({
  ROTATION: 0,
  X: 1,
  Y: 2,
  SCALE_X: 3,
  SCALE_Y: 4,
  SHEAR_Y: 5,
  SHEAR_X: 6,
  INHERIT: 7,
});

/** An attachment's type. */
export const Kind = /** @type {const} */ ({ REGION: 0, MESH: 1, CLIP: 2, PATH: 3, BOX: 4, POINT: 5 });

/** One step of working out world transforms: a type of constraint, or placing a bone. */
export const Step = /** @type {const} */ ({ IK: 0, TRANSFORM: 1, PATH: 2, PHYSICS: 3, SLIDER: 4, BONE: 5 });

/** How a channel's value enters the pose. Up to SWITCH, its target is a value; then a slot. */
export const Blend = /** @type {const} */ ({
  OFFSET: 0,
  ANGLE: 1,
  FACTOR: 2,
  ABSOLUTE: 3,
  COLOUR: 4,
  SWITCH: 5,
  ATTACHMENT: 6,
  DEFORM: 7,
  SEQUENCE: 8,
  ORDER: 9,
  FOLDER: 10,
  RESET: 11,
});

/** How a slot is drawn over what is behind it. */
export const BlendMode = /** @type {const} */ ({ NORMAL: 0, ADDITIVE: 1, MULTIPLY: 2, SCREEN: 3 });
