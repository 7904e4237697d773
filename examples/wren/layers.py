"""Cut the SVG into one trimmed picture a layer."""

import copy
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import oxipng
import resvg_py
from PIL import Image

SVG = "http://www.w3.org/2000/svg"
# Clear pixels around each part, so that bilinear sampling never clamps on paint.
MARGIN = 2
# Drawing large and averaging down gives smoother edges where clips and outlines coincide.
SUPERSAMPLE = 4


@dataclass(frozen=True)
class Layer:
    """A part's picture, and its top left corner in canvas pixels (y down)."""

    name: str
    image: Image.Image
    left: int
    top: int

    @property
    def centre(self) -> tuple[float, float]:
        """The middle of the picture, in canvas pixels."""
        return self.left + self.image.width / 2, self.top + self.image.height / 2

    def png(self) -> bytes:
        """The picture as a losslessly optimised PNG."""
        plain = io.BytesIO()
        self.image.save(plain, "PNG")
        return oxipng.optimize_from_memory(plain.getvalue(), level=3)


def cut(source: Path) -> Iterator[Layer]:
    """Draw each top-level group alone, hidden ones too, back to front."""
    ElementTree.register_namespace("", SVG)
    drawing = ElementTree.parse(source).getroot()
    for name in [group.attrib["id"] for group in drawing.findall(f"{{{SVG}}}g")]:
        canvas = _draw_alone(drawing, name)
        box = canvas.getbbox()
        if box is None:
            raise SystemExit(f"{source}: layer {name} draws nothing on the page")
        left, top = box[0] - MARGIN, box[1] - MARGIN
        yield Layer(name, canvas.crop((left, top, box[2] + MARGIN, box[3] + MARGIN)), left, top)


def _draw_alone(drawing: ElementTree.Element, name: str) -> Image.Image:
    alone = copy.deepcopy(drawing)
    for group in alone.findall(f"{{{SVG}}}g"):
        group.set("style", "display:inline" if group.get("id") == name else "display:none")
    png = resvg_py.svg_to_bytes(svg_string=ElementTree.tostring(alone, "unicode"), zoom=SUPERSAMPLE)
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA").reduce(SUPERSAMPLE)
