"""A build as the web player needs it: a model file and the images that it names."""

from pathlib import Path, PureWindowsPath

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.findings import Finding, Refused
from bonesmith.base.images import sound_image_info
from bonesmith.base.output import safe_names
from bonesmith.engine.load import frozen
from bonesmith.engine.model import Model
from bonesmith.engine.model_file import encode_model
from bonesmith.formats.meta import Meta, read_meta
from bonesmith.formats.spine.export import Export, read_export
from bonesmith.formats.spine.locating import find_skeleton

_MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}


class PageImage(Struct):
    """`path` is as the model file names it."""

    path: str
    media_type: str
    data: bytes


class Bundle(Struct):
    model: Model
    model_file: bytes
    images: list[PageImage]
    caveats: list[Finding]


def bundle(build: Path, atlas: Path | None = None) -> Bundle:
    """Reads any export that can be posed. Raises `Refused` for each image that is missing or damaged."""
    return bundle_of(read_export(build, atlas), read_meta(find_skeleton(build)))


def bundle_of(export: Export, meta: Meta | None) -> Bundle:
    header = export.sound_document().skeleton
    images = _images(export)
    model = frozen(export)
    paths = [image.path for image in images]
    return Bundle(model, encode_model(model, header, meta, paths), images, export.caveats)


def _images(export: Export) -> list[PageImage]:
    """Also gives its image's size to each page that declares none, so that UVs are fractions."""
    pages = export.atlas.pages
    # Numbered, since pages in different folders can share a name.
    stems = [f"{index}-{PureWindowsPath(page.name).stem}" for index, page in enumerate(pages)]
    safe = safe_names(stems)
    images, findings = [], []
    for index, page in enumerate(pages):
        try:
            file = export.page_file(index)
            info = sound_image_info(file)
        except Refused as refusal:
            findings += refusal.findings
            continue
        page.width, page.height = page.width or info.width, page.height or info.height
        path = f"images/{safe[stems[index]]}.{info.format.lower()}"
        images.append(PageImage(path, _MEDIA_TYPES[info.format], read_bytes(file, limits.IMAGE_BYTES)))
    if findings:
        raise Refused(*findings)
    return images
