"""Recovering motion and rigs from pictures."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bonesmith.author.fit.options import Options
from bonesmith.author.fit.report import AnimationFit
from bonesmith.author.fit.run import Fitted, fit_motion, fit_rig
from bonesmith.base.files import shown
from bonesmith.base.progress import Progress, unwatched
from bonesmith.base.text import aligned
from bonesmith.base.usage import misuse
from bonesmith.jobs.arguments import FilePath, typed
from bonesmith.jobs.hints import next_build
from bonesmith.jobs.report import Report, job


@job
def fit(
    frames: FilePath,
    out: FilePath,
    *,
    rig: FilePath | None = None,
    images: FilePath | None = None,
    animation: str | None = None,
    name: str | None = None,
    skin: str | None = None,
    tolerance: float | None = None,
    fps: float | None = None,
    times: Sequence[float] | None = None,
    grid: tuple[int, int] | None = None,
    viewport: Sequence[float] | None = None,
    force: bool = False,
    verbose: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Recovers the motion in `frames`: a folder, a GIF or a sprite sheet.

    With a `rig` spec, it adds keys to the motion spec `out`. With a folder of loose `images`, it writes a
    rig too, in the folder `out`. `tolerance` is pixels, `times` are the seconds of key poses, `grid` is a
    sheet's columns and rows, and `viewport` is x, y, width and height in the world.
    """
    source = images if rig is None else rig
    if source is None or not (rig is None or images is None):
        raise misuse("fit needs one source of art", "give either --rig or --images")
    if rig is None and skin:
        raise misuse("--skin needs --rig", "leave it out")
    options = typed(
        Options,
        animation=animation,
        name=name,
        skin=skin,
        fps=fps,
        times=times,
        grid=grid,
        viewport=viewport,
        tolerance=tolerance,
        force=force,
    )
    run = fit_rig if rig is None else fit_motion
    made, findings = run(Path(source), Path(frames), Path(out), options, progress or unwatched)
    return Report(findings, made, _summary(made, verbose), [made.picture])


def _summary(made: Fitted, verbose: bool) -> Iterator[str]:
    for fit in made.animations:
        errors = sorted(frame.error for frame in fit.frames)
        yield (
            f'"{fit.name}": {len(errors)} frames as {fit.keys} keys over {fit.duration:g} s'
            f"{', looping' * fit.loop}; error {errors[len(errors) // 2]:.1f} of 255, worst {errors[-1]:.1f}"
        )
        yield from _details(fit) if verbose else ()
    if made.rig is None or made.motion is None:
        yield f"Wrote no motion. The worst frames: {shown(made.picture)}"
        return
    yield f"Wrote {shown(made.motion)}. The worst frames: {shown(made.picture)}"
    yield next_build(made.rig, made.motion)


def _details(fit: AnimationFit) -> Iterator[str]:
    frames = [
        [str(index), f"{each.time:g}", f"{each.error:.1f}", f"{each.unexplained:.1%}", ", ".join(each.slots)]
        for index, each in enumerate(fit.frames)
    ]
    yield from aligned([["frame", "time", "error", "unexplained", "at"], *frames])
    shares = {slot: [each for each in row if each is not None] for slot, row in fit.visibility.items()}
    slots = [[slot, str(len(row)), f"{min(row):.0%}", f"{max(row):.0%}"] for slot, row in shares.items()]
    yield from aligned([["slot", "frames", "least seen", "most seen"], *slots])
