"""Spine 4.0 to 4.1: deform keys make room for sequences beside them."""

from bonesmith.formats.spine.upgrade.conversion import Conversion, attachments, children


def to_4_1(conversion: Conversion) -> None:
    for attachment in attachments(conversion.data):
        conversion.ignore(attachment, "sequence", "timelines")
        conversion.rename(attachment, "deform", "timelines")
    for animation in conversion.animations:
        conversion.ignore(animation, "attachments")
        for skin in children(animation.get("deform")):
            for slot in children(skin):
                slot.update({name: {"deform": keys} for name, keys in slot.items()})
        conversion.rename(animation, "deform", "attachments")
