"""What `render` can be asked for. Light enough for `--help` to import."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.limits import IMAGE_SIDE
from bonesmith.base.usage import FASTEST_FPS, SLOWEST_FPS, out_of_range

DEFAULT_FPS = 12.0
DEFAULT_SIZE = 512
CLEAR = (0, 0, 0, 0)


class Format(Struct, frozen=True):
    """A file that plays by itself counts time in `ticks` a second; no frame may last under `shortest`."""

    suffix: str
    ticks: int = 1000
    shortest: int = 1
    longest_side: int = IMAGE_SIDE.most


FORMATS = {
    "png": Format(".png"),
    "gif": Format(".gif", ticks=100, shortest=2),
    # Browsers show a frame of 10 ms or less for 100 ms.
    "apng": Format(".apng", shortest=11),
    "webp": Format(".webp", shortest=11, longest_side=16_383),
    "mp4": Format(".mp4", longest_side=16_384),
    "sheet": Format(".png"),
}


class Options(Struct, frozen=True, kw_only=True):
    """The flags of `bonesmith render`; None leaves the choice to it. `background` is RGBA."""

    format: str = "png"
    animation: str | None = None
    skin: str | None = None
    atlas: Path | None = None
    like: Path | None = None
    fps: float | None = None
    size: int | None = None
    tight: bool = False
    background: tuple[int, int, int, int] | None = None
    supersample: int = 1
    loop: bool | None = None
    lead_in: float | None = None
    threads: int | None = None

    def check(self) -> None:
        """Raises `Misuse` with every value that is out of range or at odds with another."""
        if faults := list(self._faults()):
            raise Misuse(*faults)

    def _faults(self) -> Iterator[Finding]:
        if self.format not in FORMATS:
            message = f'there is no format "{self.format}"'
            yield USAGE.fail(message, Place(), found=self.format, fix=f"use one of {', '.join(FORMATS)}")
        yield from out_of_range(
            ("--fps", self.fps, SLOWEST_FPS, FASTEST_FPS),
            ("--size", self.size, 1, FORMATS.get(self.format, FORMATS["png"]).longest_side),
            ("--supersample", self.supersample, 1, 8),
            ("--lead-in", self.lead_in, 0, 3600),
            ("--threads", self.threads, 1, 256),
        )
        for flag, value in (("--fps", self.fps), ("--size", self.size), ("--tight", self.tight or None)):
            if self.like and value is not None:
                message = f"{flag} cannot go with --like, which sets the rate and the viewport"
                yield USAGE.fail(message, Place(), fix=f"drop {flag} or --like")
        if self.format == "mp4" and self.background and self.background[3] < 255:
            fix = "give a colour, such as --background ffffff, or choose --format webp or apng"
            yield USAGE.fail("MP4 cannot hold a transparent background", Place(), fix=fix)
