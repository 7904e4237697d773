"""The pictures that `parts` finishes with, in `preview/`."""

from pathlib import Path

from bonesmith.base.findings import Finding
from bonesmith.engine.shot import Shot, bounds
from bonesmith.engine.take import fitted_take
from bonesmith.formats.frames import CONTACT_FILE, GREY
from bonesmith.formats.pictures import contact
from bonesmith.formats.viewport import framing
from bonesmith.judge.inspect.options import Options as Layers
from bonesmith.judge.inspect.picture import inspect
from bonesmith.judge.lint.rig import Rig
from bonesmith.pipeline.pictures import write_picture
from bonesmith.pipeline.render.options import Options
from bonesmith.pipeline.render.run import render

PREVIEW = "preview"
# 20 divides both a GIF's 100 ticks a second and the springs' 60 steps.
_GIF = Options(format="gif", animation="idle", fps=20, supersample=2)
_TILES = 12


def write_previews(rig: Rig, build: Path, folder: Path) -> tuple[list[Path], list[Finding]]:
    """The bones over the art; and if there is an idle, a contact sheet and a GIF of it."""
    write_picture(folder / "bones.png", inspect(rig.model, rig.export, Layers(show=("bones",)))[0])
    if all(each.name != "idle" for each in rig.model.animations):
        return [folder / "bones.png"], []
    take = fitted_take(rig.poser, "idle", _TILES / max(rig.poser.duration("idle"), 0.1), True)
    if box := bounds(rig.poser, [take]):
        view = framing(box, 1000)
        grid = contact.grid_for(take.shown, view.pixel_width, view.pixel_height)
        shot = Shot(rig.poser, rig.painter, view.resized(grid.tile), GREY, 2)
        write_picture(
            folder / CONTACT_FILE,
            contact.contact_sheet("idle", take.fps, take.count, shot.frames(take), grid.columns),
        )
    _, findings = render(build, folder, _GIF, loaded=(rig.model, rig.export))
    return [folder / "bones.png", folder / CONTACT_FILE, folder / "idle.gif"], findings
