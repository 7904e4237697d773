"""`bonesmith bench`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.groups import WithVerbs
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, force_option, json_option, report, skin_option
from bonesmith.learn.bench.names import FPS, LADDER, SIZE


@click.command("make", epilog="Example: bonesmith bench make export --out rung")
@click.argument("export", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The rung's folder.")
@click.option("--animation", type=NAME, help="One animation.  [default: all]")
@skin_option
@click.option("--fps", type=float, default=FPS, show_default=True, help="Frames a second.")
@click.option("--size", type=int, default=SIZE, show_default=True, help="Pixels along a frame's long side.")
@atlas_option
@force_option
@json_option
def make(export: Path, out: Path, force: bool, as_json: bool, **flags: Any) -> int:
    """Turn any Spine export into a rung: a brief, loose images, frames and a reference."""
    from bonesmith.learn.bench.making import make_rung
    from bonesmith.pipeline.render.options import Options

    findings = make_rung(export, out, Options(**flags), force=force)
    return report(
        findings, {"rung": out}, printable(f"Made a rung. Read: {shown(out / 'brief.md')}"), as_json=as_json
    )


@click.command("ladder", epilog="Example: bonesmith bench ladder rungs")
@click.argument("folder", type=PATH, metavar="DIR")
@force_option
@json_option
def ladder(folder: Path, force: bool, as_json: bool) -> int:
    """Write the eight rungs that ship, from a bouncing ball to the demo character."""
    from bonesmith.learn.bench.making import make_ladder

    with progress("making rungs") as advance:
        rungs = make_ladder(folder, force=force, progress=advance)
    text = f"Wrote {len(rungs)} rungs. Start with: {shown(rungs[0] / 'brief.md')}"
    return report([], {"rungs": rungs}, printable(text), as_json=as_json)


@click.command(
    "bench",
    cls=WithVerbs,
    verbs=[ladder, make],
    epilog="Example: bonesmith bench wren --candidate build",
    help=f"""Grade a build: validate it, diff it with a rung's reference, and check it against the frames.

    RUNG is a folder, or one that ships: {", ".join(LADDER)}.
    """,
)
@click.argument("rung", type=PATH)
@click.option("--candidate", type=PATH, required=True, metavar="BUILD", help="The build to grade.")
@skin_option
@click.option("-v", "--verbose", is_flag=True, help="Print the whole diff, and every frame.")
@atlas_option
@json_option
def command(rung: Path, candidate: Path, verbose: bool, as_json: bool, **flags: Any) -> int:
    from bonesmith.jobs.check import summary
    from bonesmith.jobs.diff import diff_lines
    from bonesmith.judge.check.options import Options
    from bonesmith.learn.bench.grading import grade

    with progress("grading") as advance:
        graded, findings = grade(rung, candidate, Options(**flags), advance)
    ratios = "  ".join(f"{each.name} {each.ratio or 0:.2f}" for each in graded.diff.sections)
    lines = [
        f"validate: {'green' if graded.valid else 'red'}",
        *(diff_lines(graded.diff) if verbose else [f"diff (not graded): {ratios}"]),
        *summary(graded.check.sets, verbose),
        (
            f"{'PASSED' if graded.passed else 'FAILED'} {graded.rung}: worst drift "
            f"{graded.drift:g} px, bar {graded.bar:g} px"
        ),
    ]
    return report(findings, graded, "\n".join(map(printable, lines)), as_json=as_json)
