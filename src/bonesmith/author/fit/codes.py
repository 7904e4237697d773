"""Codes for `fit`."""

from bonesmith.base.findings import Code

FIT_MISMATCH = Code(
    "FIT_MISMATCH", "Most of the figure in the frames cannot be made from this art, so no motion is written."
)
FIT_UNEXPLAINED = Code(
    "FIT_UNEXPLAINED",
    "Part of a frame differs from the fitted pose: a part is misplaced, or is not in the rig.",
)
FIT_HIDDEN = Code("FIT_HIDDEN", "A slot hardly shows in some frames, so its pose there is a guess.")
FIT_VIEWPORT_SOLVED = Code(
    "FIT_VIEWPORT_SOLVED",
    "No viewport came with the frames. Their scale is measured; where the origin is can only be assumed.",
)
FIT_IMAGE_UNSEEN = Code(
    "FIT_IMAGE_UNSEEN", "An image was found in no frame, so the drafted rig leaves it out."
)
