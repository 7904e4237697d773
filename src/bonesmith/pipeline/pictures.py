"""Writing the one picture that a command's `--out` names."""

import os
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.output import staged
from bonesmith.base.pixels import Pixels
from bonesmith.base.usage import misuse
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed


def check_png_path(out: Path, example: str) -> None:
    """Raises `Misuse` unless `out` can be a PNG file. `example` is a name to suggest."""
    if out.suffix.lower() != ".png" or os.path.isdir(out):  # noqa: PTH112 (Path's raises on a long name)
        fix = f"give a file such as {shown(out.parent / example if out.suffix else out / example)}"
        raise misuse("--out must name a .png file", fix, found=shown(out))


def write_picture(out: Path, picture: Pixels) -> None:
    """Raises `Refused`, and leaves `out` as it was, if it cannot be written or is not ours."""
    with staged(out.parent, is_sealed) as stage:
        (stage / out.name).write_bytes(encode_png(picture))
