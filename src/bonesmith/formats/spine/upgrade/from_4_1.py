"""Spine 4.1 to 4.2: a bone's `transform` becomes `inherit`."""

from bonesmith.formats.spine.upgrade.conversion import Conversion, children, objects


def to_4_2(conversion: Conversion) -> None:
    data = conversion.data
    for bone in objects(data.get("bones")):
        conversion.ignore(bone, "inherit")
        conversion.rename(bone, "transform", "inherit")
    for holder in (data, *objects(data.get("skins")), *conversion.animations):
        conversion.ignore(holder, "physics")
    for animation in conversion.animations:
        for bone in children(animation.get("bones")):
            conversion.ignore(bone, "inherit")
