"""The exam on disk: a folder a task, with a brief, a journal and the inputs."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Final, Literal

import msgspec
from msgspec import Struct

from bonesmith.base.files import missing, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.shapes import strictly
from bonesmith.learn.bench.rung import BRIEF_FILE
from bonesmith.learn.exam.codes import EXAM_NOT_A_TASK
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.tasks import dance, repair, rig, soft, wave
from bonesmith.pipeline.drafts import drafted

TASKS = {each.TASK.name: each.TASK for each in (rig, wave, repair, soft, dance)}
FOLDERS = {name: f"{number}-{name}" for number, name in enumerate(TASKS, 1)}
TASK_SPEC: Final = "bonesmith-task/1"
TASK_FILE, JOURNAL_FILE, PICTURE_FILE = "task.json", "journal.md", "grade.png"

_BRIEF = """\
# {title}

{story}
## What to hand in

Leave `rig.json` and `motion.json` in this folder, with the images that they name, and keep `journal.md`
as you go. Use any command of `bonesmith`; `bonesmith guide` and `--help` are the manual. Copy nothing from
the demo or from another task.

```sh
bonesmith exam grade .
```

Grade as often as you like. It builds the two specs afresh, plays `{animation}` at 60 frames a second with
physics on, prints every line below, and draws `grade.png`. Look at that: a pass is not yet good animation.

## Lines

All must pass. A length in % is a share of her height, which in the given art is 787 units or pixels.

| Line | Measures | Bar |
|---|---|---|
{rows}
"""
_JOURNAL = """\
# Journal: {title}

It is not graded. It shows where the tools and their words help, and where they mislead.

## Before you start

What do you plan to do, and what do you expect to be hard?

## Steps

Write what you expect before you run each command.

| Command or edit | Expected | Happened |
|---|---|---|
| | | |

## What misled you

Quote each message or page, and say what would have helped.

## At the end

Minutes taken, times graded, lines still failing, and what you think of the motion in `grade.png`.
"""


class _TaskFile(Struct, frozen=True):
    """`task.json`, a stored format. It holds no bar, so editing it wins nothing."""

    spec: Literal["bonesmith-task/1"]
    task: Literal["rig", "wave", "repair", "soft", "dance"]


def start(
    out: Path, *, force: bool = False, progress: Callable[[int, int], None] | None = None
) -> list[Path]:
    """Writes every task into a numbered folder of `out`. Raises `Refused` rather than lose an edit."""
    with drafted(out, force=force) as stage:
        for done, task in enumerate(TASKS.values(), 1):
            write_task(task, stage / FOLDERS[task.name])
            if progress:
                progress(done, len(TASKS))
    return [out / name for name in FOLDERS.values()]


def write_task(task: Task, folder: Path) -> None:
    folder.mkdir(parents=True)
    rows = "\n".join(f"| `{bar.name}` | {bar.what} | {bar} |" for bar in task.bars)
    brief = _BRIEF.format(title=task.title, story=task.story, animation=task.animation, rows=rows)
    (folder / BRIEF_FILE).write_bytes(brief.encode())
    (folder / JOURNAL_FILE).write_bytes(_JOURNAL.format(title=task.title).encode())
    stated = msgspec.json.encode({"spec": TASK_SPEC, "task": task.name})
    (folder / TASK_FILE).write_bytes(msgspec.json.format(stated) + b"\n")
    task.write_inputs(folder)


def tasks_in(folder: Path) -> list[tuple[Task, Path]]:
    """The task that `folder` is, or else all of an exam's, even those whose folders are gone."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises on a long name)
        raise missing(folder, "folder")
    if (folder / TASK_FILE).is_file():
        return [(TASKS[strictly(read_json(folder / TASK_FILE), _TaskFile, TASK_SPEC).task], folder)]
    if any((folder / name / TASK_FILE).is_file() for name in FOLDERS.values()):
        return [(task, folder / FOLDERS[name]) for name, task in TASKS.items()]
    fix = "give the folder that `bonesmith exam start DIR` wrote, or a task in it, such as DIR/2-wave"
    raise Refused(
        EXAM_NOT_A_TASK.fail(f"this folder has no {TASK_FILE}, and no tasks", Place(shown(folder)), fix=fix)
    )
