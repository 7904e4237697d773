"""Codes for `render`."""

from bonesmith.base.findings import Code

RENDER_NOTHING_DRAWN = Code(
    "RENDER_NOTHING_DRAWN",
    "No slot shows a region or a mesh inside the picture, so every frame is only background. Often the "
    "art is in a skin that was not chosen.",
)
RENDER_BLEND_NEEDS_BACKGROUND = Code(
    "RENDER_BLEND_NEEDS_BACKGROUND",
    "Additive, multiply and screen slots change what is behind them. A transparent picture has nothing "
    "behind, and one alpha channel can only approximate them.",
)
RENDER_RESAMPLED = Code(
    "RENDER_RESAMPLED",
    "Viewers slow down frames shorter than 20 ms in a GIF, or 11 ms in an APNG or WebP, so the "
    "animation was drawn in fewer frames. Its total time is unchanged.",
)
RENDER_LOOP_POPS = Code(
    "RENDER_LOOP_POPS",
    "Physics does not repeat from one cycle to the next even after the longest lead-in, so the loop "
    "jumps where it closes.",
)
RENDER_STALE_REMOVED = Code(
    "RENDER_STALE_REMOVED",
    "One `frames.json` describes a whole folder, so earlier frames that it no longer describes were "
    "removed. Only files that are exactly as bonesmith wrote them ever are.",
)
