"""`layers/`: the assembled parts on disk, between `parts assemble` and `parts propose`.

It is a source too.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from bonesmith.author.parts.assemble import name_apart
from bonesmith.author.parts.config import Material
from bonesmith.author.parts.naming import Role
from bonesmith.author.parts.part import Assembly, Part
from bonesmith.base.codes import USAGE
from bonesmith.base.files import native, shown
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.jsonfile import read_json
from bonesmith.base.shapes import strictly
from bonesmith.formats.layers.layer import Fate
from bonesmith.formats.layers.listing import LAYERS_SPEC, read_listing
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.spec.write import encode_spec

LAYERS, LIST_FILE = "layers", "layers.json"


class _Entry(Struct, omit_defaults=True):
    name: str
    file: str
    left: int
    top: int
    role: Role | None = None
    sources: list[str] = []
    side: str | None = None
    material: Material | None = None
    guessed: bool = False
    visible: bool = True
    root: tuple[float, float] | None = None


class _Listing(Struct):
    """A stored format. `account` says what became of each of the source's layers."""

    spec: Literal["bonesmith-layers/1"]
    width: int
    height: int
    recomposite: float
    layers: list[_Entry]
    account: list[Fate]


def write_assembly(assembly: Assembly, folder: Path) -> None:
    entries = []
    for part in assembly.parts:
        art, file = part.art, f"{part.name}.png"
        (folder / native(file)).write_bytes(encode_png(art.pixels))
        entries.append(
            _Entry(
                part.name,
                file,
                art.left,
                art.top,
                part.role,
                part.sources,
                part.hint,
                part.material,
                not part.is_stated,
                not art.hidden,
                None if part.root is None else (part.root.real, part.root.imag),
            )
        )
    listing = _Listing(LAYERS_SPEC, assembly.width, assembly.height, assembly.error, entries, assembly.fates)
    (folder / LIST_FILE).write_bytes(encode_spec(msgspec.to_builtins(listing)))


def read_assembly(project: Path) -> Assembly:
    """Raises `Misuse` if nothing has been assembled there."""
    path = project / LAYERS / LIST_FILE
    if not path.is_file():
        message, fix = (
            f"there is no {LAYERS}/{LIST_FILE} here",
            f"run `bonesmith parts assemble SOURCE --out {shown(project)}` first",
        )
        raise Misuse(USAGE.fail(message, Place(shown(project)), fix=fix))
    file = read_json(path)
    listing = strictly(file, _Listing, LAYERS_SPEC)
    parts = [
        Part(
            each.name,
            each.role,
            art,
            each.sources or [each.name],
            each.side,
            not each.guessed,
            each.material,
            None if each.root is None else complex(*each.root),
        )
        for each, art in zip(listing.layers, read_listing(file, path.parent).layers, strict=True)
    ]
    name_apart(parts)
    return Assembly(listing.width, listing.height, parts, listing.account, listing.recomposite)
