"""Freezes constraints: their fixed settings into rows, and what can be keyed into the setup values."""

import math

from bonesmith.engine.freeze.index import Index
from bonesmith.engine.layout import BLOCK, Step
from bonesmith.engine.model import Constraint, Mapping
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.timelines import PHYSICS_VALUES

Values = tuple[float, ...]
"""A constraint's setup values, in the order of `layout.CONSTRAINT_FIELDS`."""


def freeze_constraints(index: Index) -> None:
    model = index.model
    for stated in index.document.constraints:
        bones = [index.bones[name] for name in _bone_names(stated, index)]
        row = Constraint(
            name=stated.name,
            kind=Step[stated.type.upper()],
            skin_only=stated.skin,
            source=-1,
            first_bone=len(model.members),
            bone_count=len(bones),
            first_mapping=len(model.mappings),
        )
        values = _fill(row, stated, index)
        row.mapping_count = len(model.mappings) - row.first_mapping
        model.members.extend(bones)
        model.constraints.append(row)
        model.setup.extend(values + (0.0,) * (BLOCK - len(values)))


def _bone_names(stated: spine.Constraint, index: Index) -> list[str]:
    """The bones that it moves."""
    if isinstance(stated, spine.PhysicsConstraint):
        return [stated.bone]
    if isinstance(stated, spine.SliderConstraint):
        keyed = index.document.animations[stated.animation].bones
        return [bone for bone, named in keyed.items() if any(named.values())]
    return stated.bones


def _fill(row: Constraint, stated: spine.Constraint, index: Index) -> Values:
    match stated:
        case spine.IkConstraint():
            return _ik(row, stated, index)
        case spine.TransformConstraint():
            return _transform(row, stated, index)
        case spine.PathConstraint():
            return _path(row, stated, index)
        case spine.PhysicsConstraint():
            return _physics(row, stated, index)
        case spine.SliderConstraint():
            return _slider(row, stated, index)


def _mode(value: str | None, modes: tuple[str, ...]) -> int:
    return modes.index(spine.mode_name(value)) if value else 0


def _ik(row: Constraint, ik: spine.IkConstraint, index: Index) -> Values:
    row.source = index.bones[ik.target]
    row.scale_y_mode = _mode(ik.scale_y, spine.SCALE_Y_MODES)
    return ik.mix, ik.softness, 1 if ik.bend_positive else -1, ik.compress, ik.stretch


def _transform(row: Constraint, stated: spine.TransformConstraint, index: Index) -> Values:
    row.source = index.bones[stated.source]
    row.local_source, row.local_target = stated.local_source, stated.local_target
    row.additive = stated.additive
    row.offsets = (stated.rotation, stated.x, stated.y, stated.scale_x, stated.scale_y, stated.shear_y)
    for source_name, source in stated.properties.items():
        for target_name, target in source.to.items():
            low, high = sorted((target.offset, target.max)) if stated.clamp else (-math.inf, math.inf)
            ends = spine.PROPERTIES.index(source_name), spine.PROPERTIES.index(target_name)
            index.model.mappings.append(Mapping(*ends, source.offset, target.offset, target.scale, low, high))
    return stated.mixes()


def _path(row: Constraint, path: spine.PathConstraint, index: Index) -> Values:
    row.source = index.slots[path.slot]
    row.position_mode = _mode(path.position_mode, spine.POSITION_MODES)
    row.spacing_mode = _mode(path.spacing_mode, spine.SPACING_MODES)
    row.rotate_mode = _mode(path.rotate_mode, spine.ROTATE_MODES)
    row.offsets = (path.rotation, *row.offsets[1:])
    mix_y = path.mix_x if path.mix_y is None else path.mix_y
    return path.position, path.spacing, path.mix_rotate, path.mix_x, mix_y


def _physics(row: Constraint, stated: spine.PhysicsConstraint, index: Index) -> Values:
    row.source = index.bones[stated.bone]
    row.scale_y_mode = _mode(stated.scale_y, spine.SCALE_Y_MODES)
    row.x, row.y, row.rotate = stated.x, stated.y, stated.rotate
    row.scale_x, row.shear_x = stated.scale_x, stated.shear_x
    row.limit, row.step = stated.limit, 1 / stated.fps
    row.spring = index.model.spring_count
    index.model.spring_count += 1
    return tuple(getattr(stated, name) for name in PHYSICS_VALUES)


def _slider(row: Constraint, slider: spine.SliderConstraint, index: Index) -> Values:
    row.animation = index.animations[slider.animation]
    row.additive, row.loop = slider.additive, slider.loop
    if not slider.bone:
        return slider.time, slider.mix
    row.source = index.bones[slider.bone]
    row.local_source = slider.local
    source = spine.PROPERTIES.index(slider.bone_property or "")
    low = -math.inf if slider.loop else 0.0
    index.model.mappings.append(Mapping(source, 0, slider.from_value, slider.to, slider.scale, low, math.inf))
    return 0.0, slider.mix
