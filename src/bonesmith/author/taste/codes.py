"""Findings about asking for, and reading, a person's taste."""

from bonesmith.base.findings import Code

TASTE_FEW_PAIRS = Code(
    "TASTE_FEW_PAIRS",
    "Too few pairs look different on this sprite. Asked about twins, a person picks a side, not a motion.",
)
TASTE_ANSWERED = Code(
    "TASTE_ANSWERED", "The .pref file already holds as many pairs as were asked for, so none was added."
)
TASTE_MIXED = Code(
    "TASTE_MIXED",
    "One .pref file would hold a person's choices and automatic ones. A fit to both is nobody's taste.",
)
TASTE_BASE_CHANGED = Code(
    "TASTE_BASE_CHANGED",
    "A .pref file records how each candidate was made. Its base is gone or has changed, so the recipe no "
    "longer gives the motion that was shown.",
)
TASTE_NO_WINNER = Code("TASTE_NO_WINNER", "No pair in the .pref file has a winner yet.")
TASTE_SIDE_BIAS = Code(
    "TASTE_SIDE_BIAS",
    "One side won far more than the other. Sides are dealt evenly, so position may have decided, not motion.",
)
TASTE_SPREAD = Code(
    "TASTE_SPREAD",
    "The choices answer too few questions: one candidate keeps returning, or few pairs differ on one axis.",
)
