"""The numbering that Python and the kernels share. `pose/kernels/tables.pxd` repeats it for C."""

from enum import IntEnum

RADIANS = 3.1415927 / 180
"""In a degree, with the runtimes' own short pi: a straight IK limb magnifies even that difference."""


class BoneField(IntEnum):
    """A bone's block of values: its transform in its parent's space. Angles are degrees."""

    ROTATION = 0
    X = 1
    Y = 2
    SCALE_X = 3
    SCALE_Y = 4
    SHEAR_Y = 5
    SHEAR_X = 6
    INHERIT = 7


class Cascade(IntEnum):
    """Values of `BoneField.INHERIT` beyond Spine's, in which rotations add and scales multiply.

    A rig uses them for all of its bones or for none, and then has no constraints.
    """

    WHOLE = 5
    OWN_SCALE = 6  # its parent's scale moves it, but does not scale it


class SlotField(IntEnum):
    """A slot's block of values: its light and dark tints in 0..1, not premultiplied."""

    RED = 0
    GREEN = 1
    BLUE = 2
    ALPHA = 3
    DARK_RED = 4
    DARK_GREEN = 5
    DARK_BLUE = 6


BLOCK = 8
"""Values in the block of a bone, a slot or a constraint."""

CONSTRAINT_FIELDS = {
    "ik": ("mix", "softness", "bend", "compress", "stretch"),
    "transform": ("rotate", "x", "y", "scale_x", "scale_y", "shear_y"),
    "path": ("position", "spacing", "mix_rotate", "mix_x", "mix_y"),
    "physics": ("inertia", "strength", "damping", "mass", "wind", "gravity", "mix"),
    "slider": ("time", "mix"),
}
"""What each type of constraint keeps in its block."""


class Property(IntEnum):
    """What a transform constraint or slider reads and writes: the first six of `BoneField`."""

    ROTATE = 0
    X = 1
    Y = 2
    SCALE_X = 3
    SCALE_Y = 4
    SHEAR_Y = 5


class Kind(IntEnum):
    """An attachment's type."""

    REGION = 0
    MESH = 1
    CLIP = 2
    PATH = 3
    BOX = 4
    POINT = 5


class Step(IntEnum):
    """One step of working out world transforms: a type of constraint, or placing a bone."""

    IK = 0
    TRANSFORM = 1
    PATH = 2
    PHYSICS = 3
    SLIDER = 4
    BONE = 5


class Blend(IntEnum):
    """How a channel's value enters the pose. Up to SWITCH, its target is a value; then a slot."""

    OFFSET = 0  # added to the setup value
    ANGLE = 1  # the same, and mixed the short way round
    FACTOR = 2  # times the setup value
    ABSOLUTE = 3
    COLOUR = 4  # absolute, kept in 0..1
    SWITCH = 5  # absolute, never mixed
    ATTACHMENT = 6  # the value is a placeholder, or -1
    DEFORM = 7  # the value runs from 0 to 1 between the keys' offsets
    SEQUENCE = 8  # the value is the first frame
    ORDER = 9  # the target is the number of slots ordered
    FOLDER = 10  # the same
    RESET = 11  # the target is a spring


class Ease(IntEnum):
    """How a key leads to the next."""

    LINEAR = 0
    STEPPED = 1
    BEZIER = 2


class KeyField(IntEnum):
    """A row of `Model.keys`. DATA is where a deform or order starts, or a sequence's mode."""

    TIME = 0
    VALUE = 1
    EASE = 2
    TIME_1 = 3  # a Bezier's control points; in a sequence, this one is the delay
    VALUE_1 = 4
    TIME_2 = 5
    VALUE_2 = 6
    DATA = 7
