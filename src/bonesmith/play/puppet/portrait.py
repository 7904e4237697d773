"""Rigs and puppets as a notebook shows them."""

from html import escape
from io import BytesIO
from pathlib import Path

from bonesmith.engine.model import fullest_skin
from bonesmith.play.puppet.canvas import Canvas
from bonesmith.play.puppet.puppet import Puppet
from bonesmith.play.web.bundle import bundle
from bonesmith.play.web.page import whole_page

SIDE = 320
MARGIN = 8
PLAYER_HEIGHT = 520


def portrait(puppet: Puppet) -> bytes | None:
    """A PNG that the last pose just fills. None if nothing is drawn."""
    points = puppet.triangles().positions
    if not len(points):
        return None
    least, most = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
    if not (longest := max(most - least)) > 0:
        return None
    width, height = (round(each * SIDE / longest) + 2 * MARGIN for each in most - least)
    x, y = (least + most) / 2
    canvas, file = Canvas(width, height, x=x, y=y, zoom=SIDE / longest), BytesIO()
    puppet.render(canvas)
    canvas.image().save(file, "PNG")
    return file.getvalue()


def player(build: Path, atlas: Path | None) -> str:
    """The page that `web` writes, in a frame that cannot reach the notebook."""
    packed = bundle(build, atlas)
    first = next((each.name for each in packed.model.animations), None)
    page = whole_page(packed, "rig", first, fullest_skin(packed.model)).decode()
    style = f"width:100%;height:{PLAYER_HEIGHT}px;border:0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'
