"""The two pictures that See-through takes: the painting on a square, and a square around its head."""

from pathlib import Path

from msgspec import Struct

from bonesmith.author.parts.codes import PARTS_NO_FIGURE
from bonesmith.author.parts.painting import head_window, squared
from bonesmith.base.files import shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.output import staged
from bonesmith.base.pixels import read_pixels
from bonesmith.formats.layers.layer import Window
from bonesmith.formats.layers.read import read_stack
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed


class Inputs(Struct, frozen=True, rename="camel"):
    """`head_box` is left, top, right and bottom in the painting's pixels."""

    square: Path
    head: Path
    head_box: Window


def write_inputs(
    painting: Path, out: Path, side: int, layers: Path | None, head_box: Window | None
) -> Inputs:
    """`layers` is See-through's run on the square, which shows better than the outline where the head is."""
    picture = read_pixels(painting)
    window = head_box or head_window(picture, read_stack(layers) if layers else None)
    if window is None:
        message, fix = "the painting shows no figure on a plain ground", "give --head-box X,Y,SIDE"
        raise Refused(PARTS_NO_FIGURE.fail(message, Place(shown(painting)), fix=fix))
    with staged(out, is_sealed) as stage:
        for name, box in (("square.png", None), ("head.png", window)):
            (stage / name).write_bytes(encode_png(squared(picture, box, side)))
    return Inputs(out / "square.png", out / "head.png", window)
