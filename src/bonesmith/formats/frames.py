"""`frames.json` (`rigc-frames/1`): what a folder of frames shows. Unknown keys are ignored."""

from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from bonesmith.base import limits
from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import JsonFile, read_json
from bonesmith.base.shapes import shape
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.pictures.seal import sealed_json
from bonesmith.formats.viewport import Viewport

FRAMES_SPEC: Final = "rigc-frames/1"
FRAMES_FILE = "frames.json"
CONTACT_FILE = "contact.png"
GREY = (232, 232, 232, 255)

_Byte = Annotated[int, Meta(ge=0, le=255)]
_Count = Annotated[int, Meta(ge=1, le=limits.FRAMES.most + 1)]


class FrameSet(Struct, frozen=True, omit_defaults=True, rename="camel"):
    """One animation, or the setup pose if that is None, sampled at t = i / fps.

    Of the `sampled` frames, `written` are in the folder `dir`: every `stride`th, and the last.
    `duration` is the last one's time. `loop` and `lead_in` are set only where they changed the frames,
    and so is `played`: that each physics reset key fired once, not on every frame from its time on.
    """

    dir: str
    animation: str | None
    fps: Annotated[float, Meta(gt=0)]
    sampled: _Count
    written: Annotated[int, Meta(ge=0)]
    stride: _Count
    duration: float
    loop: bool = False
    lead_in: Annotated[float, Meta(ge=0, le=limits.DURATION.most)] | None = None
    played: bool = False


class Frames(Struct, omit_defaults=True):
    """`background` is RGBA."""

    spec: Literal["rigc-frames/1"]
    background: tuple[_Byte, _Byte, _Byte, _Byte]
    viewport: Viewport
    sets: Annotated[list[FrameSet], Meta(min_length=1)]
    skin: str | None = None


def frame_file(index: int) -> str:
    return f"f{index:04d}.png"


def read_frames(path: Path) -> tuple[Frames, JsonFile]:
    """Reads a `frames.json`, or the one in a folder. The file is for placing later findings."""
    file = read_json(path / FRAMES_FILE if path.is_dir() else path)
    refuse_newer(file, FRAMES_SPEC)
    shaped = shape(file, Frames)
    if shaped.findings:
        # In some other kind of file, every other misfit is an echo.
        foreign = [finding for finding in shaped.findings if finding.pointer == "/spec"]
        raise Refused(*file.with_lines(foreign or shaped.findings))
    return shaped.value, file


def encode_frames(frames: Frames) -> bytes:
    data = msgspec.to_builtins(frames)
    for each in data["sets"]:
        each["fps"] = int(each["fps"]) if each["fps"] % 1 == 0 else each["fps"]
    return sealed_json(msgspec.json.format(msgspec.json.encode(data)))
