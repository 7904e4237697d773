"""Codes for `check`."""

from bonesmith.base.findings import Code

CHECK_ANIMATION_MISSING = Code(
    "CHECK_ANIMATION_MISSING",
    "The reference shows an animation that the candidate lacks, so those frames were not compared.",
)
CHECK_FRAMES_SPARSE = Code(
    "CHECK_FRAMES_SPARSE",
    "Only some of the reference's frames exist as pictures. A clean result says nothing about the others.",
)
CHECK_LENGTH_DIFFERS = Code(
    "CHECK_LENGTH_DIFFERS", "The candidate's animation is longer or shorter than the reference's."
)
CHECK_FRAMING_UNSURE = Code(
    "CHECK_FRAMING_UNSURE",
    "No one scale and offset puts the candidate's outline on the reference's. An error in framing shows up "
    "as drift in every slot.",
)
CHECK_BEND_FLIPPED = Code(
    "CHECK_BEND_FLIPPED",
    "A two-bone IK constraint bends the other way in the reference: the frames match better with its "
    "`bendPositive` flipped. The findings after it are those that remain once it is.",
)
CHECK_SLOT_DRIFTS = Code(
    "CHECK_SLOT_DRIFTS",
    "The reference has a slot a pixel or more from where the candidate draws it. Where one change to one "
    "bone or attachment brings the picture closer, the finding gives it.",
)
CHECK_SLOT_LOST = Code(
    "CHECK_SLOT_LOST",
    "The candidate shows a slot that looks like nothing within its own size of there in the reference. It "
    "has no drift, because any number would be the distance to something else.",
)
CHECK_PART_UNREACHED = Code(
    "CHECK_PART_UNREACHED",
    "The reference shows an island of pixels that no slot touches: a part that is missing, or far away.",
)
CHECK_HOLD_BROKEN = Code(
    "CHECK_HOLD_BROKEN",
    "From one frame to the next the reference holds still, or nearly, and the candidate moves. Each frame "
    "alone can look right.",
)
CHECK_CHANGE_MISSING = Code(
    "CHECK_CHANGE_MISSING",
    "From one frame to the next the reference changes and the candidate holds still, or nearly, as when a "
    "one-frame event never fires.",
)
CHECK_PIXELS_DIFFER = Code(
    "CHECK_PIXELS_DIFFER",
    "Slots are in the right place but do not look the same: their attachment, tint, scale, bend or draw "
    "order differs.",
)
