"""`bonesmith review`."""

import math
import threading
from pathlib import Path
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.base.signals import on_stop
from bonesmith.base.text import printable
from bonesmith.cli.serving import WAKE_SECONDS, announce
from bonesmith.cli.shell import NAME, PATH, atlas_option, finding_lines, force_option, json_option, show
from bonesmith.jobs.report import Report


@click.command("review", epilog="Example: bonesmith review build --export feedback")
@click.argument("build", type=PATH)
@click.option(
    "--source",
    "sources",
    type=PATH,
    multiple=True,
    help="Frames, a GIF, a sheet, a video or a pose clip to show beside the rig. May be repeated.",
)
@click.option("--against", type=PATH, metavar="BUILD", help="Another build to compare with.")
@click.option("--animation", type=NAME, help="The one to start on.  [default: the first]")
@click.option("--skin", type=NAME, help="The one to start in.  [default: one that dresses the rig]")
@click.option(
    "--fps",
    type=click.FloatRange(1, 240),
    help="The rate of the timeline and of the sources.  [default: the frames' own, else 30]",
)
@click.option("--port", type=click.IntRange(0, 65535), help="The page's port.  [default: any]")
@click.option("--export", "out", type=PATH, metavar="DIR", help="Serve nothing; write the feedback here.")
@click.option("--feedback", type=PATH, metavar="DIR", help="Where it is kept.  [default: BUILD.review]")
@atlas_option
@force_option
@json_option
def command(
    build: Path,
    out: Path | None,
    feedback: Path | None,
    atlas: Path | None,
    force: bool,
    as_json: bool,
    **page: Any,
) -> int:
    """Let a person comment on a build and approve it, on a local page.

    `bonesmith review BUILD` prints the page's address, and serves it until Ctrl-C. The page follows
    rebuilds. Each comment is saved at once, and a verdict holds only for the build that it was given on.

    With --export it needs no browser, and may run while the page is open: DIR gets review.md, review.json
    and a marked picture of each comment's spot.
    """
    from bonesmith.jobs.review import export_review

    if math.isnan(page["fps"] or 0):
        raise click.BadParameter("it must be a number", param_hint="--fps")
    if out is None:
        return show(_serve(build, feedback, as_json, atlas=atlas, **page), as_json=as_json)
    if given := [name for name, value in page.items() if value not in (None, ())]:
        flag = "source" if given[0] == "sources" else given[0]
        raise click.UsageError(f"--{flag} is for the page, and cannot go with --export")
    return show(export_review(build, out, feedback=feedback, atlas=atlas, force=force), as_json=as_json)


def _serve(build: Path, feedback: Path | None, as_json: bool, port: int | None, **options: Any) -> Report:
    from bonesmith.base.server import PageServer
    from bonesmith.jobs.review import store_for, summary
    from bonesmith.play.review.desk import Desk, Options

    store, stopped = store_for(build, feedback), threading.Event()
    desk = Desk(build, store, Options(**options))
    # Stopping is how a review ends, so it is no failure.
    with PageServer(desk.routes(), port or 0) as server, on_stop(lambda _: stopped.set()):
        announce(server.url, as_json)
        saved = f"Feedback is saved at once in {printable(shown(store.folder))}; Ctrl-C ends the review"
        click.echo("\n".join([saved, *finding_lines(desk.findings)]), err=as_json)
        while not stopped.wait(WAKE_SECONDS):
            pass
    result, lines = summary(store, store.read(), desk.build.refresh().hash)
    return Report(desk.findings if as_json else [], result, lines)
