"""The demo: a character's specs and images, built and drawn in a folder that the user can then edit."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.files import native, read_bytes
from bonesmith.base.findings import Finding
from bonesmith.base.output import staged
from bonesmith.formats.spec.read import read_specs
from bonesmith.pipeline.build import build
from bonesmith.pipeline.render.options import Options
from bonesmith.pipeline.render.run import render
from bonesmith.play.web.write import write_web

ASSETS = Path(__file__).with_name("demo_assets")
# 25 divides a GIF's 100 ticks a second, so every frame lasts as long as the next.
_GIFS = Options(format="gif", fps=25, supersample=2)


class Demo(Struct):
    """Where things are. `kept` are edited files, used as they stand. A failed build draws nothing."""

    rig: Path
    motion: Path
    build: Path
    kept: list[Path]
    gifs: list[Path] = []
    page: Path | None = None
    layers: Path | None = None


def demo(
    folder: Path, progress: Callable[[int, int], None] | None = None, *, layers: bool = False
) -> tuple[Demo, list[Finding]]:
    """Writes the specs and images that `folder` lacks, builds them, and makes GIFs and a page.

    Raises `Refused`, having written nothing, if the folder holds another project's files under our
    names. `progress` is called with the frames drawn and their total.
    """
    made = Demo(folder / "rig.json", folder / "motion.json", folder / "build", _unpack(folder))
    outcome = build(read_specs(made.rig, made.motion), made.build)
    if not outcome.ok:
        return made, outcome.findings
    rendered, findings = render(made.build, folder, _GIFS, progress)
    made.gifs = [Path(native(output.path)) for output in rendered.outputs]
    made.page = folder / "wren.html"
    write_web(made.build, made.page, title="Wren")
    if layers:
        from bonesmith.learn.demo_layers import write_layers

        if write_layers(made.build, folder / "layers"):
            made.layers = folder / "layers"
    return made, outcome.findings + findings


def _unpack(folder: Path) -> list[Path]:
    """Copies the assets in, and returns those left alone because they have been edited."""
    sources = [ASSETS / "rig.json", ASSETS / "motion.json", *sorted(ASSETS.glob("images/*.png"))]
    shipped = {source.relative_to(ASSETS): source.read_bytes() for source in sources}
    present = [name for name in shipped if (folder / name).is_file()]
    changed = [name for name in present if read_bytes(folder / name, limits.IMAGE_BYTES) != shipped[name]]
    # One untouched file shows that this is an earlier demo. Without one, what differs is someone
    # else's work: it is left for `staged` to refuse, rather than built with our files mixed in.
    is_earlier_demo = len(changed) < len(present)
    with staged(folder, is_ours=lambda _: False) as stage:
        for name, data in shipped.items():
            if not (is_earlier_demo and name in present):
                (stage / name).parent.mkdir(exist_ok=True)
                (stage / name).write_bytes(data)
    return [folder / name for name in changed]
