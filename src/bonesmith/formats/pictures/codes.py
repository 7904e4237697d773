"""Codes for writing pictures."""

from bonesmith.base.findings import Code

FFMPEG_MISSING = Code(
    "FFMPEG_MISSING", "MP4 is encoded by the `ffmpeg` on your PATH, and there is none. No copy is bundled."
)
FFMPEG_FAILED = Code("FFMPEG_FAILED", "`ffmpeg` stopped with an error, which the message repeats.")
FRAMES_MISSING = Code(
    "FRAMES_MISSING",
    "There is nothing to compare with: no `f0000.png` and so on, no contact sheet and no animated file.",
)
FRAMES_UNFIT = Code(
    "FRAMES_UNFIT",
    "The pictures cannot serve as a reference: they differ in size, leave slots out, or are a sheet whose "
    "grid is not the one that `frames.json` implies.",
)
FRAMES_RATE_ASSUMED = Code(
    "FRAMES_RATE_ASSUMED",
    "Nothing states the rate at which the frames were sampled. A wrong guess looks like wrong timing.",
)
