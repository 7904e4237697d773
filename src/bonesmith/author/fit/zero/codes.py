"""What can go wrong in drafting a rig from loose images."""

from bonesmith.base.findings import Code

FIT_NO_IMAGES = Code("FIT_NO_IMAGES", "The folder of loose images holds no PNG with anything drawn in it.")
FIT_IMAGES_ABSENT = Code(
    "FIT_IMAGES_ABSENT", "None of the loose images was found in the frames, at any size."
)
