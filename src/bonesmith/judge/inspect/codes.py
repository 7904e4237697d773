"""Codes for `inspect`."""

from bonesmith.base.findings import Code

INSPECT_NO_ART = Code(
    "INSPECT_NO_ART",
    "No slot shows a region or a mesh in this pose, or a chosen slot shows nothing. Often the art is in a "
    "skin that was not chosen.",
)
INSPECT_LAYER_EMPTY = Code(
    "INSPECT_LAYER_EMPTY", "A layer that was asked for has nothing to draw, so the picture lacks it."
)
INSPECT_UNLABELLED = Code(
    "INSPECT_UNLABELLED",
    "Labels never overlap, so in a crowded picture some things are drawn without their names.",
)
