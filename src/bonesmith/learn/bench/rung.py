"""A rung on disk: a brief, images to work from, frames to match, and the reference that made them."""

import os
from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from bonesmith.base.files import missing, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.shapes import strictly
from bonesmith.learn.bench.codes import BENCH_NOT_A_RUNG

RUNG_SPEC: Final = "bonesmith-rung/1"
RUNG_FILE, BRIEF_FILE = "rung.json", "brief.md"
IMAGES, FRAMES, REFERENCE = "images", "frames", "reference"
DRIFT_BAR = 6.0


class Rung(Struct, frozen=True):
    """`rung.json`, a stored format. `drift` is the bar, in pixels of the frames. Unknown keys are ignored."""

    spec: Literal["bonesmith-rung/1"]
    name: str
    drift: Annotated[float, Meta(gt=0, le=1000)] = DRIFT_BAR


def read_rung(folder: Path) -> Rung:
    """A folder without `rung.json` has the usual bar. Raises `Refused` if it is no rung."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises on a long name)
        raise missing(folder, "folder")
    if absent := [name for name in (FRAMES, REFERENCE) if not (folder / name).is_dir()]:
        message = f"this folder is not a rung: it has no {' and no '.join(f'{each}/' for each in absent)}"
        fix = "make one with `bonesmith bench make EXPORT --out DIR`, or `bonesmith bench ladder DIR`"
        raise Refused(BENCH_NOT_A_RUNG.fail(message, Place(shown(folder)), fix=fix))
    if not (folder / RUNG_FILE).is_file():
        return Rung(RUNG_SPEC, shown(folder.resolve().name))
    return strictly(read_json(folder / RUNG_FILE), Rung, RUNG_SPEC)


def encode_rung(rung: Rung) -> bytes:
    return msgspec.json.format(msgspec.json.encode(rung)) + b"\n"
