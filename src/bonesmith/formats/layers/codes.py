"""Codes for reading layered art and keypoints."""

from bonesmith.base.findings import Code

LAYERS_UNREADABLE = Code(
    "LAYERS_UNREADABLE",
    "The source is no layered art that can be read: a damaged PSD, a list of layers without their files or "
    "places, or loose images of different sizes.",
)
KEYPOINTS_UNFIT = Code(
    "KEYPOINTS_UNFIT",
    (
        "The keypoints are in no known form, name no joint of a figure, or were made "
        "for a picture of another size."
    ),
)
