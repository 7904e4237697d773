"""`parts.json`: corrections that outlast a rerun. bonesmith writes it once, empty, and then only reads it."""

import os
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from bonesmith.author.parts.naming import Role
from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.base.jsonfile import JsonFile, read_json
from bonesmith.base.shapes import strictly
from bonesmith.formats.roles import Facing
from bonesmith.formats.spec.fields import Point, SpineNode

CONFIG_FILE = "parts.json"
BLANK = b"""{
  "spec": "bonesmith-parts/1",
  "note": "Kept across runs. A layer takes role, side, material, root and drop. Points are [x, y] pixels.",
  "layers": {},
  "joints": {}
}
"""
Material = Literal["rigid", "hair", "skirt", "cloth", "tail"]


class Correction(SpineNode):
    """`drop` false keeps a layer that would be dropped. `root` is the source pixel that it hangs from."""

    role: Role | None = None
    side: Literal["l", "r"] | None = None
    material: Material | None = None
    drop: bool | None = None
    root: Point | None = None


class Config(SpineNode):
    """`layers` is keyed by a layer's name, its path, or the name of a group that holds it."""

    spec: Literal["bonesmith-parts/1"]
    layers: dict[str, Correction] = {}  # noqa: RUF012 (msgspec copies an empty default)
    joints: dict[str, Point] = {}  # noqa: RUF012
    facing: Facing | None = None
    scale: Annotated[float, Meta(ge=0.01, le=8)] | None = None
    triangles: Annotated[int, Meta(ge=0, le=100_000)] | None = None


class Corrections(Struct, frozen=True):
    config: Config
    file: JsonFile

    @property
    def root(self) -> Place:
        return self.file.root


def read_config(folder: Path) -> Corrections:
    """Raises `Refused` if it is at fault. A folder without one has no corrections."""
    path = folder / CONFIG_FILE
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises on a long name)
        return Corrections(Config(spec="bonesmith-parts/1"), JsonFile(shown(path), "", {}))
    file = read_json(path)
    return Corrections(strictly(file, Config, "bonesmith-parts/1"), file)
