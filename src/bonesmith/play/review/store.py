"""Keeping feedback on disk. Each change reads, edits and replaces the file under one lock."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from bonesmith.base.codes import OUTPUT_UNWRITABLE
from bonesmith.base.files import missing, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.scratch import scratch_folder
from bonesmith.base.shapes import shape
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.spine.locating import skeleton_stem
from bonesmith.play.review.codes import REVIEW_FEEDBACK_DAMAGED
from bonesmith.play.review.feedback import FEEDBACK_SPEC, Feedback

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


def folder_for(skeleton: Path) -> Path:
    """`build.review` beside a build's folder, which people delete; `hero.review` beside `hero.json`."""
    stem, folder = skeleton_stem(skeleton), skeleton.parent
    if folder.name in ("", ".."):
        folder = folder.resolve()
    if stem == "skeleton" and folder.name:
        return folder.with_name(f"{folder.name}.review")
    return skeleton.with_name(f"{stem}.review")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Store:
    """A folder with `feedback.json` and a picture of each comment's spot. The first save makes it."""

    def __init__(self, folder: Path) -> None:
        if os.path.exists(folder) and not os.path.isdir(folder):  # noqa: PTH110, PTH112 (Path's can raise)
            raise missing(folder, "folder")
        self.folder, self.file = folder, folder / "feedback.json"

    def picture(self, comment_id: str) -> Path:
        return self.folder / f"{comment_id}.png"

    def read(self) -> Feedback:
        """Raises `Refused` if the file is damaged, or of a later version."""
        if not os.path.lexists(self.file):
            return Feedback(FEEDBACK_SPEC)
        try:
            file = read_json(self.file)
        except Refused as refusal:
            raise _damaged(refusal.findings) from None
        refuse_newer(file, FEEDBACK_SPEC)
        shaped = shape(file, Feedback)
        if faults := [*file.findings, *shaped.findings]:
            raise _damaged(file.with_lines(faults))
        feedback: Feedback = shaped.value
        if twice := [name for name, count in Counter(c.id for c in feedback.feedback).items() if count > 1]:
            message, fix = f'two comments have the id "{twice[0]}"', "give one of them an unused number"
            raise Refused(REVIEW_FEEDBACK_DAMAGED.fail(message, file.root / "feedback", fix=fix))
        return feedback

    @contextmanager
    def changing(self) -> Iterator[Feedback]:
        """Yields the feedback as it is on disk. If the block succeeds, it is back there when this returns."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with _locked(self.folder / ".lock"):
                feedback = self.read()
                yield feedback
                feedback.revision += 1
                feedback.updated_at = now()
                self.put(self.file, msgspec.json.format(msgspec.json.encode(feedback)) + b"\n")
        except OSError as error:
            message = f"the feedback cannot be saved: {error.strerror}"
            fix = "free some space, or give --feedback a folder that you can write to"
            raise Refused(OUTPUT_UNWRITABLE.fail(message, Place(shown(self.folder)), fix=fix)) from None

    def put(self, path: Path, data: bytes) -> None:
        """Call it while `changing`. A power cut leaves the old file or the new one."""
        with scratch_folder(self.folder) as stage:
            with (stage / path.name).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            (stage / path.name).replace(path)


def _damaged(faults: list[Finding]) -> Refused:
    first = faults[0]
    message = f"the feedback cannot be read, and is left as it is: {first.message}"
    fix = f"{first.fix}; or move the file away to start afresh"
    return Refused(
        REVIEW_FEEDBACK_DAMAGED.fail(message, Place(first.file, first.pointer, first.line), fix=fix)
    )


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Shuts out other threads and processes. The system lets go however this one ends."""
    with path.open("ab") as file:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
