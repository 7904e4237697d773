"""`bonesmith exam`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.text import aligned
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, force_option, json_option, show
from bonesmith.jobs.report import Report


@click.group("exam", epilog="Example: bonesmith exam start exam", no_args_is_help=False)
def command() -> None:
    """Five graded tasks for a newcomer: rig, wave, repair, soft motion and dance."""


@command.command("start", epilog="Example: bonesmith exam start exam")
@click.argument("folder", type=PATH, metavar="DIR")
@force_option
@json_option
def start(folder: Path, force: bool, as_json: bool) -> int:
    """Write the five tasks, each with a brief, a journal and its inputs."""
    from bonesmith.learn.exam import paper

    with progress("writing tasks") as advance:
        tasks = paper.start(folder, force=force, progress=advance)
    rows = [
        (shown(each / "brief.md"), task.title) for each, task in zip(tasks, paper.TASKS.values(), strict=True)
    ]
    lines = [
        f"Wrote {len(tasks)} tasks, to do in any order. Read:",
        *aligned(rows),
        f"Grade one with: bonesmith exam grade {shown(tasks[0])}",
    ]
    return show(Report([], {"tasks": tasks}, lines), as_json=as_json)


@command.command("grade", epilog="Example: bonesmith exam grade exam/2-wave")
@click.argument("folder", type=PATH, metavar="DIR")
@json_option
def grade(folder: Path, as_json: bool) -> int:
    """Rebuild a task from its rig.json and motion.json, measure every line, and draw grade.png.

    DIR is one task's folder, or the exam's, to grade all five.
    """
    from bonesmith.learn.exam import grading, paper

    tasks = paper.tasks_in(folder)
    results, findings, lines = [], [], []
    with progress("grading") as advance:
        for done, (task, where) in enumerate(tasks, 1):
            graded, found = grading.grade(task, where)
            results.append(graded)
            findings += found
            lines += grading.summary(graded)
            advance(done, len(tasks))
    if len(tasks) > 1:
        lines.append(f"{sum(each.passed for each in results)} of {len(tasks)} tasks passed.")
    return show(Report(findings, {"tasks": results}, lines), as_json=as_json)
