"""Drawing a labelled picture of a rig."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import msgspec

from bonesmith.base.files import shown
from bonesmith.jobs.arguments import FilePath, optional_path, several, typed
from bonesmith.jobs.report import Report, job
from bonesmith.judge.inspect.legend import Legend
from bonesmith.judge.inspect.options import DEFAULT_SIZE, Options
from bonesmith.pipeline.inspecting import write_inspection

LISTED_ALIASES = 200


@job
def inspect(
    build: FilePath,
    out: FilePath,
    *,
    show: Sequence[str] = (),
    animation: str | None = None,
    time: float | None = None,
    skin: str | None = None,
    bones: Sequence[str] = (),
    slots: Sequence[str] = (),
    fps: float | None = None,
    size: int = DEFAULT_SIZE,
    atlas: FilePath | None = None,
) -> Report:
    """Draws the PNG `out`: a rig at `time` seconds, labelled, on a grid in world units.

    `show` names layers: bones, slots, meshes, weights, constraints, trails or onion. `bones` and `slots`
    are names or patterns to zoom to.
    """
    layers = [layer.strip() for text in several(show) for layer in shown(text).split(",")]
    options = typed(
        Options,
        show=layers,
        animation=animation,
        time=time,
        skin=skin,
        bones=several(bones),
        slots=several(slots),
        fps=fps,
        size=size,
    )
    picture = Path(out)
    legend, findings = write_inspection(Path(build), optional_path(atlas), picture, options)
    result = {"path": shown(picture), **msgspec.to_builtins(legend)}
    return Report(findings, result, _summary(legend, picture), [picture])


def _summary(legend: Legend, out: Path) -> list[str]:
    counts = Counter(mark.layer for mark in legend.marks)
    drawn = ", ".join(f"{layer} ({count})" for layer, count in counts.items()) or "the grid"
    lines = [f"Drew {drawn} in {legend.width}x{legend.height} px. Open: {shown(out)}"]
    lines += [f'  {alias} is "{name}"' for alias, name in list(legend.aliases.items())[:LISTED_ALIASES]]
    if len(legend.aliases) > LISTED_ALIASES:
        lines.append(f"  ... and {len(legend.aliases) - LISTED_ALIASES} more (--json lists them all)")
    return lines
