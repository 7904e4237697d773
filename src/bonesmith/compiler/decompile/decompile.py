"""An export as a rig spec, a motion spec and loose images. Reads the pages, and writes nothing."""

from collections.abc import Collection

from msgspec import Struct

from bonesmith.base.findings import Finding
from bonesmith.base.progress import Progress
from bonesmith.compiler.context import Json
from bonesmith.compiler.decompile.images import decompile_images
from bonesmith.compiler.decompile.motion import decompile_motion
from bonesmith.compiler.decompile.rig import decompile_rig
from bonesmith.compiler.decompile.source import Source
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.export import Export


class Decompiled(Struct):
    """The specs as JSON data, and the image files by their paths under the rig's images folder.

    `findings` point into the export, at what did not carry over as it was.
    """

    rig: Json
    motion: Json
    images: dict[str, bytes]
    findings: list[Finding]


def decompile(export: Export, meta: Meta | None, name: str, progress: Progress | None = None) -> Decompiled:
    """`name` is the rig's. `progress` is called with the images cut and their total.

    Raises `Refused` if the export cannot be posed, or a page cannot be read.
    """
    source = Source(export, meta)
    images = decompile_images(source, progress)
    rig, motion = decompile_rig(source, name, images), decompile_motion(source, name, ())
    return Decompiled(rig, motion, images.files, source.findings())


def stricter_motion(export: Export, meta: Meta | None, name: str, animations: Collection[str]) -> Json:
    """The motion spec again, with every curve of these animations exactly as it was."""
    return decompile_motion(Source(export, meta), name, animations)
