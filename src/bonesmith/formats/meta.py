"""`skeleton.meta.json`: what a build knows that Spine's format cannot hold."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.shapes import shape


class AnimationMeta(Struct, omit_defaults=True):
    """`duration` is the declared one, in seconds. `loop` is None where the spec does not say."""

    duration: float
    loop: bool | None = None


class Meta(Struct):
    spec: Literal["bonesmith-meta/1"]
    animations: dict[str, AnimationMeta] = {}


def meta_path(skeleton: Path) -> Path:
    return skeleton.with_name(f"{skeleton.stem}.meta.json")


def read_meta(skeleton: Path) -> Meta | None:
    """The meta file beside a skeleton, or None for a bare export."""
    if not meta_path(skeleton).is_file():
        return None
    file = read_json(meta_path(skeleton))
    shaped = shape(file, Meta)
    if shaped.findings:
        raise Refused(*file.with_lines(shaped.findings))
    return shaped.value
