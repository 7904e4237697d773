"""Which of a pose's values a fitted track can key, and how an animator ranks them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, BoneField, Step
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats

# Each property's price, and the field of each of its axes.
_BONE_PROPERTIES: dict[str, tuple[float, dict[str, BoneField]]] = {
    "rotate": (1.0, {"": BoneField.ROTATION}),
    "translate": (2.0, {"x": BoneField.X, "y": BoneField.Y}),
    "scale": (3.0, {"x": BoneField.SCALE_X, "y": BoneField.SCALE_Y}),
    "shear": (5.0, {"x": BoneField.SHEAR_X, "y": BoneField.SHEAR_Y}),
}
# Games like to keep the root for themselves.
_ROOT_PRICE = 1.5
_SETTINGS: dict[int, tuple[str, str, float]] = {
    Step.PATH: ("path", "position", 1.0),
    Step.SLIDER: ("slider", "time", 1.0),
    Step.IK: ("ik", "softness", 3.0),
}


class Channel(NamedTuple):
    """The value `at` an index of a pose, as one `axis` of a track on the `kind` of thing called `name`.

    Of two channels that would do the same work, the one with the lower `price` is used.
    A key is `base` at setup, and each unit of it adds `unit` to the value.
    """

    at: int
    kind: str
    name: str
    property: str
    axis: str
    price: float
    base: float = 0.0
    unit: float = 1.0


def candidates(model: Model, values: Floats) -> list[Channel]:
    """Any bone may turn and move. The rest may be keyed if [frame, value] `values` use it."""
    is_used = (values != np.asarray(model.setup)).any(axis=0)
    return [
        each
        for each in _channels(model)
        if each.unit and (each.property in ("rotate", "translate") or is_used[each.at])
    ]


def _channels(model: Model) -> Iterator[Channel]:
    for number, bone in enumerate(model.bones):
        for name, (price, axes) in _BONE_PROPERTIES.items():
            for axis, field in axes.items():
                index, cost = BLOCK * number + field, price * (_ROOT_PRICE if bone.parent < 0 else 1)
                base, unit = (1.0, model.setup[index]) if name == "scale" else (0.0, 1.0)
                yield Channel(index, "bone", bone.name, name, axis, cost, base, unit)
    for number, constraint in enumerate(model.constraints):
        if constraint.kind in _SETTINGS:
            kind, name, price = _SETTINGS[constraint.kind]
            index = BLOCK * (len(model.bones) + len(model.slots) + number) + CONSTRAINT_FIELDS[kind].index(
                name
            )
            yield Channel(index, kind, constraint.name, name, "", price, model.setup[index])
