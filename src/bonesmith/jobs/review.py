"""Reading what a person said of a build."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.base.text import counted
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.jobs.arguments import FilePath, optional_path
from bonesmith.jobs.report import Report, job
from bonesmith.play.review.codes import REVIEW_NOT_STARTED
from bonesmith.play.review.export import JSON_FILE, MARKDOWN_FILE, SHORT_HASH, Item, counts, write_export
from bonesmith.play.review.feedback import Comment, Feedback
from bonesmith.play.review.snapshot import take_snapshot
from bonesmith.play.review.store import Store, folder_for

_MOST_LISTED, _MOST_LETTERS = 10, 200


@job
def export_review(
    build: FilePath,
    out: FilePath,
    *,
    feedback: FilePath | None = None,
    atlas: FilePath | None = None,
    force: bool = False,
) -> Report:
    """Writes the comments and verdict on BUILD into the folder `out`, with a picture of each spot."""
    build, out = Path(build), Path(out)
    store = store_for(build, optional_path(feedback))
    said, snapshot = store.read(), take_snapshot(build, optional_path(atlas))
    items = write_export(store, said, snapshot, out, force=force)
    findings = []
    if not (said.revision or said.feedback):
        fix = "ask a person to open the page that `bonesmith review` serves, or give --feedback its folder"
        findings.append(
            REVIEW_NOT_STARTED.note("no feedback is saved here", Place(shown(store.file)), fix=fix)
        )
    result, lines = summary(store, said, snapshot.hash)
    result |= {"json": out / JSON_FILE, "markdown": out / MARKDOWN_FILE}
    lines.append(
        f"Wrote {shown(out / MARKDOWN_FILE)} and {JSON_FILE}{', with pictures in spots/' * bool(items)}"
    )
    return Report(findings, result, lines, _pictures(items, out))


def store_for(build: Path, folder: Path | None) -> Store:
    return Store(folder or folder_for(find_skeleton(build)))


def summary(store: Store, said: Feedback, source_hash: str) -> tuple[dict[str, Any], list[str]]:
    """The verdict and the open comments, for a script and as text."""
    status, open_ = said.status(source_hash), [each for each in said.feedback if not each.resolved]
    result = {
        "status": status,
        "source_hash": source_hash,
        "feedback": store.folder,
        "counts": counts(said.feedback),
        "open": open_,
    }
    lines = [f"Build {source_hash[:SHORT_HASH]}: {status}, {counted(len(open_), 'open comment')}"]
    for comment in open_[-_MOST_LISTED:]:
        lines += _lines(comment, source_hash)
    if len(open_) > _MOST_LISTED:
        lines.append(f"  ... and {len(open_) - _MOST_LISTED} older")
    return result, lines


def _lines(comment: Comment, source_hash: str) -> list[str]:
    earlier = "" if comment.source_hash == source_hash else " (on an earlier build)"
    words = " ".join(comment.summary.split())
    return [
        f"  {comment.id} {comment.category}, {comment.target}: {comment.when()}{earlier}",
        f"     {words[:_MOST_LETTERS]}{'...' * (len(words) > _MOST_LETTERS)}",
    ]


def _pictures(items: Sequence[Item], out: Path) -> list[Path]:
    open_ = [each for each in items if not each.comment.resolved]
    return [out / name for each in open_ for name in (each.picture, each.picture_now) if name]
