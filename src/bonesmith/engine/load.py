"""From files on disk to a model."""

from pathlib import Path

from bonesmith.base.findings import Refused
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.model import Model
from bonesmith.formats.spine.export import Export, read_export, read_without_art

Loaded = tuple[Model, Export]


def load(build: Path, atlas: Path | None = None) -> Loaded:
    """Reads BUILD, refusing only what cannot be posed. The export says where the pages are."""
    export = read_export(build, atlas)
    return frozen(export), export


def load_without_art(build: Path) -> Loaded:
    """Reads BUILD's skeleton alone. It poses as it would with an untrimmed atlas, but cannot be drawn."""
    export = read_without_art(build)
    return frozen(export), export


def frozen(export: Export) -> Model:
    """`freeze`, with a line for each finding."""
    try:
        return freeze(export)
    except Refused as refusal:
        raise Refused(*export.source.with_lines(refusal.findings)) from None
