"""Codes for writing pictures."""

from bonesmith.base.findings import Code

FFMPEG_MISSING = Code(
    "FFMPEG_MISSING", "MP4 is encoded by the `ffmpeg` on your PATH, and there is none. No copy is bundled."
)
FFMPEG_FAILED = Code("FFMPEG_FAILED", "`ffmpeg` stopped with an error, which the message repeats.")
