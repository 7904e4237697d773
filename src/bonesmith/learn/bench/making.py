"""Making rungs: from any export, and from the specs that ship."""

import shutil
from collections.abc import Callable
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Refused, failed
from bonesmith.base.scratch import temporary_folder
from bonesmith.compiler.emit import Output
from bonesmith.compiler.packer.options import Packing
from bonesmith.engine.load import load
from bonesmith.engine.model import fullest_skin
from bonesmith.formats.frames import read_frames
from bonesmith.formats.meta import meta_path
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.learn.bench import rung
from bonesmith.learn.bench.names import FPS, LADDER, SIZE
from bonesmith.learn.demo import ASSETS as DEMO_ASSETS
from bonesmith.pipeline.build import build
from bonesmith.pipeline.drafts import drafted
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE, import_export
from bonesmith.pipeline.render.options import Options
from bonesmith.pipeline.render.run import render

_ASSETS = Path(__file__).with_name("ladder")
_FRAMES = Options(fps=FPS, size=SIZE)
_TASK = """
## The task

Write a rig and a motion spec that play what `frames/` shows, from the art in `images/`.

{animations}

The frames are {width}x{height} px, at {scale:.4g} px a unit; `frames/frames.json` has their box.
Run `bonesmith check --candidate BUILD --frames frames` as often as you like: it reads only pictures.
`reference/` holds the answer, so leave it shut. Finish with `bonesmith bench . --candidate BUILD`,
which passes a valid build whose slots all stay within {bar:g} px of the reference's.
"""


def make_rung(export: Path, out: Path, frames: Options, *, force: bool = False) -> list[Finding]:
    """Writes a rung into `out`, or raises `Refused` and leaves it as it was.

    `frames` says how to draw them.
    """
    frames.check()
    name = shown(out.resolve().name)
    with temporary_folder() as scratch, drafted(out, force=force) as stage:
        imported = import_export(export, scratch, frames.atlas)
        if failed(imported.findings):
            raise Refused(*imported.findings)
        write_rung(scratch, stage, name, f"# {name}\n", frames)
    return [each for each in imported.findings if each.severity == "warn"]


def make_ladder(
    out: Path, *, force: bool = False, progress: Callable[[int, int], None] | None = None
) -> list[Path]:
    """Writes every rung that ships into a numbered folder of `out`."""
    names = [f"{number}-{name}" for number, name in enumerate(LADDER, 1)]
    with drafted(out, force=force) as stage:
        for done, name in enumerate(LADDER):
            write_shipped(name, stage / names[done])
            if progress:
                progress(done + 1, len(names))
    return [out / name for name in names]


def write_shipped(name: str, folder: Path) -> None:
    specs = _ASSETS / name if (_ASSETS / name / RIG_FILE).exists() else DEMO_ASSETS
    write_rung(specs, folder, name, (_ASSETS / name / rung.BRIEF_FILE).read_text("utf-8"), _FRAMES)


def write_rung(specs: Path, folder: Path, name: str, opening: str, frames: Options) -> None:
    """Builds the specs in the folder `specs`, and draws them. `opening` starts the brief."""
    reference = folder / rung.REFERENCE
    outcome = build(read_specs(specs / RIG_FILE, specs / MOTION_FILE), reference, output=Output(Packing()))
    if not outcome.ok:
        raise Refused(*outcome.findings)
    # It points back at specs that are not part of the rung.
    meta_path(find_skeleton(reference)).unlink()
    if (specs / rung.IMAGES).is_dir():
        shutil.copytree(specs / rung.IMAGES, folder / rung.IMAGES, copy_function=shutil.copyfile)
    skin = fullest_skin(load(reference)[0]) if frames.skin is None else frames.skin
    render(
        reference,
        folder / rung.FRAMES,
        Options(fps=frames.fps, size=frames.size, skin=skin, animation=frames.animation),
    )
    index = read_frames(folder / rung.FRAMES)[0]
    lines = [
        f"- `{each.animation}`: {each.duration:.4g} s, {each.sampled} frames at {each.fps:g} fps"
        if each.animation is not None
        else "- the setup pose"
        for each in index.sets
    ]
    view = index.viewport
    task = _TASK.format(
        animations="\n".join(lines),
        width=view.pixel_width,
        height=view.pixel_height,
        scale=view.scale,
        bar=rung.DRIFT_BAR,
    )
    (folder / rung.BRIEF_FILE).write_bytes((opening + task).encode())
    (folder / rung.RUNG_FILE).write_bytes(rung.encode_rung(rung.Rung(rung.RUNG_SPEC, name)))
