"""`skeleton.model.json`: a frozen model as the web player reads it. docs/model-format.md describes it.

Users keep these files, so each field is named here rather than taken from `Model` as it stands.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from bonesmith.engine.model import Animation, Model, Skin
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.document import Header

MODEL_FILE = "skeleton.model.json"
MODEL_SPEC = "bonesmith-model/1"

_TABLES = {
    "bones": "name parent length skin_only",
    "slots": "name bone blend has_dark placeholder first_vertex first_deform",
    "constraints": "name kind skin_only source first_bone bone_count scale_y_mode local_source local_target"
    " additive offsets first_mapping mapping_count animation loop position_mode spacing_mode rotate_mode"
    " x y rotate scale_x shear_x limit step spring",
    "mappings": "source target from_offset to_offset scale low high",
    "attachments": "name kind slot vertex_count first_point first_span deform_length follows color"
    " first_picture picture_count setup_picture first_corner corner_count closed constant_speed"
    " first_length end_slot convex inverse",
    "pictures": "region page first_uv first_point",
}
_EVENT = "time name int_value float_value string audio volume balance"
# What a float32 holds. Computed doubles get ten, which hides the last bits that maths libraries differ in.
_SINGLE_DIGITS, _DOUBLE_DIGITS = 7, 10


def encode_model(model: Model, header: Header, meta: Meta | None, images: Sequence[str]) -> bytes:
    """The file's bytes, one top-level field a line. `images` has each page's path, relative to the file."""
    mix = meta.mix if meta else None
    fields: dict[str, Any] = {
        "spec": MODEL_SPEC,
        "stage": _stage(header),
        "mix": {"default": (mix.default if mix else None) or 0, "pairs": mix.pairs if mix else []},
        "pages": [
            {"image": image, "width": page.width, "height": page.height, "pma": page.pma}
            for page, image in zip(model.pages, images, strict=True)
        ],
        "referenceScale": model.reference_scale,
        "vertexCount": model.vertex_count,
        "deformLength": model.deform_length,
        "springCount": model.spring_count,
        "animations": [_animation(animation, meta) for animation in model.animations],
        "skins": [_skin(skin) for skin in model.skins],
        "placeholders": model.placeholders,
        **{table: _rows(getattr(model, table), names) for table, names in _TABLES.items()},
        "channels": [
            (each.blend, each.target, each.owner, each.first_key, each.key_count, +each.can_add, each.subject)
            for each in model.channels
        ],
        **{name: getattr(model, name).tolist() for name in ("members", "spans", "triangles", "orders")},
        **{name: _digits(getattr(model, name), _DOUBLE_DIGITS) for name in ("setup", "points", "lengths")},
        **{name: _digits(getattr(model, name), _SINGLE_DIGITS) for name in ("influences", "uvs", "deforms")},
        # Whole, since a key's time decides the frame on which it fires.
        "keys": msgspec.Raw(msgspec.json.encode(model.keys.tolist()).replace(b".0,", b",")),
    }
    lines = [b'"%s":%s' % (name.encode(), msgspec.json.encode(value)) for name, value in fields.items()]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def _rows(rows: Iterable[object], names: str) -> list[dict[str, Any]]:
    spelt = [(name, name[0] + name.title().replace("_", "")[1:]) for name in names.split()]
    return [{camel: getattr(row, name) for name, camel in spelt} for row in rows]


def _digits(numbers: Sequence[float], digits: int) -> msgspec.Raw:
    text = (f"%.{digits}g," * len(numbers) % tuple(numbers))[:-1]
    # JSON has no infinity, which a number too large for float32 becomes; JavaScript reads this as one.
    return msgspec.Raw(f"[{text.replace('inf', '1e999').replace('nan', '0')}]")


def _stage(header: Header) -> dict[str, float] | None:
    if not (header.width and header.height):
        return None
    return {"x": header.x or 0, "y": header.y or 0, "width": header.width, "height": header.height}


def _animation(animation: Animation, meta: Meta | None) -> dict[str, Any]:
    declared = meta.animations.get(animation.name) if meta else None
    return {
        **_rows([animation], "name duration first_channel channel_count")[0],
        "loop": declared.loop if declared else None,
        "events": _rows(animation.events, _EVENT),
    }


def _skin(skin: Skin) -> dict[str, Any]:
    return {**_rows([skin], "name bones constraints")[0], "attachments": list(skin.attachments.items())}
