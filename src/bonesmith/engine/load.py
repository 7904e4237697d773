"""From files on disk to a model."""

from pathlib import Path

from bonesmith.base.findings import Refused
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.model import Model
from bonesmith.formats.spine.export import Export, read_export


def load(build: Path, atlas: Path | None = None) -> tuple[Model, Export]:
    """Reads BUILD, refusing only what cannot be posed. The export says where the pages are."""
    export = read_export(build, atlas)
    try:
        return freeze(export), export
    except Refused as refusal:
        raise Refused(*export.source.with_lines(refusal.findings)) from None
