"""Freezes a top-down rig into the engine's model, with the file's numbers as they are: y down.

Spine's document cannot say absolute scale keys on a rest scale of zero, a duration beyond the last key
or a cascade, so the model is built directly. Each index is a position in a list that is filled here,
or a bone that the rig's reader has resolved.
"""

import math
from collections.abc import Sequence

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.engine import model as engine
from bonesmith.engine.layout import BLOCK, Blend, BoneField, Cascade, Ease, KeyField, Kind
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.formats.spine.numbers import key_time
from bonesmith.formats.topdown.animation import Animation, Curve, curves_of
from bonesmith.formats.topdown.art import Art
from bonesmith.formats.topdown.rig import Pair, Sprite, TopDownRig

BOX_SIZE = (16.0, 16.0)
_WHITE = (1.0, 1.0, 1.0, 1.0)
# A region's corners as fractions of its picture, v down: bottom left, top left, top right, bottom right.
_CORNERS = ((0, 1), (0, 0), (1, 0), (1, 1))
_QUAD = (0, 1, 2, 2, 3, 0)
# Scale is an offset too: a factor could not leave a rest scale of zero, and would flip at once in a mix.
_CHANNELS = {
    "rot": (Blend.ANGLE, (BoneField.ROTATION,)),
    "pos": (Blend.OFFSET, (BoneField.X, BoneField.Y)),
    "scl": (Blend.OFFSET, (BoneField.SCALE_X, BoneField.SCALE_Y)),
}


def model_of(rig: TopDownRig, animations: Sequence[Animation], art: Art | None) -> engine.Model:
    """Page 0 is one white texel, which boxes tint; the art's textures follow. The animations must fit."""
    model = engine.Model()
    for bone in rig.bones:
        inherit = Cascade.WHOLE if bone.inherit_scale else Cascade.OWN_SCALE
        model.bones.append(engine.Bone(bone.name, bone.parent, 0.0, False))
        model.setup.extend((bone.rot, *bone.pos, *bone.scl, 0, 0, inherit))
    model.pages.append(engine.Page("box", 1, 1, False))
    for texture in art.textures if art else ():
        height, width = texture.pixels.shape[:2]
        model.pages.append(engine.Page(texture.name, width, height, False))
    model.triangles.extend(_QUAD)
    model.uvs.extend(number for corner in _CORNERS for number in corner)
    for sprite in rig.sprites:
        _add_sprite(model, sprite, art)
    model.skins.append(engine.Skin(DEFAULT_SKIN, {slot: slot for slot in range(len(model.slots))}, [], []))
    index = {bone.name: number for number, bone in enumerate(rig.bones)}
    for animation in animations:
        first = len(model.channels)
        for curve in curves_of(animation):
            _add_curve(model, curve, index[curve.bone])
        count = len(model.channels) - first
        model.animations.append(engine.Animation(animation.name, animation.duration, first, count, []))
    return model


def _add_sprite(model: engine.Model, sprite: Sprite, art: Art | None) -> None:
    """A slot named for its bone, with one placeholder, attachment and picture, all of the slot's index."""
    slot, bone = len(model.slots), model.bones[sprite.bone].name
    name, first_point = sprite.texture or bone, len(model.points) // 2
    if art and sprite.bone in art.of_bone:
        page, color = 1 + art.of_bone[sprite.bone], _WHITE
        size: Pair = (model.pages[page].width, model.pages[page].height)
        anchor = sprite.anchor or art.textures[page - 1].anchor
    else:
        page, color, size = 0, sprite.color, sprite.size or BOX_SIZE
        # An anchor in a texture of unknown size says nothing about the box.
        anchor = sprite.anchor if sprite.size or not sprite.texture else None
    model.points.extend(_corners(size, anchor or (size[0] / 2, size[1] / 2), sprite.rotation))
    model.slots.append(engine.Slot(bone, sprite.bone, 0, False, slot, model.vertex_count))
    model.setup.extend((*_WHITE, 0, 0, 0, 0))
    model.placeholders.append((slot, name))
    model.pictures.append(engine.Picture(name, page, 0, first_point))
    model.attachments.append(
        engine.Attachment(
            name,
            Kind.REGION,
            slot,
            len(_CORNERS),
            first_point,
            follows=slot,
            color=color,
            first_picture=slot,
            picture_count=1,
            corner_count=len(_QUAD),
        )
    )
    model.vertex_count += len(_CORNERS)


def _corners(size: Pair, anchor: Pair, degrees: float) -> list[float]:
    """x, y pairs in the bone's space."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    points = []
    for u, v in _CORNERS:
        x, y = u * size[0] - anchor[0], v * size[1] - anchor[1]
        points += [x * cos - y * sin, x * sin + y * cos]
    return points


def _add_curve(model: engine.Model, curve: Curve, bone: int) -> None:
    keys = [(key_time(time), value) for time, value in zip(curve.times, curve.values, strict=True)]
    if keys[0][0] > 0:  # The engine shows the setup pose before a first key; this format holds the key.
        keys.insert(0, (0.0, keys[0][1]))
    blend, fields = _CHANNELS[curve.channel]
    for column, field in enumerate(fields):
        target, first = bone * BLOCK + field, model.played_keys
        model.played_keys += len(keys)
        limits.MODEL_NUMBERS.check(model.played_keys * len(KeyField), Place(), "use fewer keys")
        for time, value in keys:
            model.keys.extend((time, value[column] - model.setup[target], Ease.LINEAR, 0, 0, 0, 0, 0))
        model.channels.append(engine.Channel(blend, target, bone, first, len(keys), True))
