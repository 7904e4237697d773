"""Feedback for an agent: JSON in rig-c's shape, Markdown, and a picture of each spot."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.text import counted, printable
from bonesmith.pipeline.build_files import put_files
from bonesmith.pipeline.drafts import drafted
from bonesmith.play.review.feedback import Category, Comment, Feedback
from bonesmith.play.review.snapshot import Snapshot
from bonesmith.play.review.spots import misfit, spot_picture
from bonesmith.play.review.store import Store

JSON_FILE, MARKDOWN_FILE = "review.json", "review.md"
SHORT_HASH = 8


class Item(Struct, frozen=True):
    """A comment, and its pictures' paths within the export.

    `picture` shows the build that it was made on. If that is not the `current` one, `picture_now` shows the
    same frames in the current one, unless `gone` says why it cannot.
    """

    comment: Comment
    current: bool
    picture: str | None
    picture_now: str | None = None
    gone: str | None = None


def title_of(comment: Comment, source_hash: str) -> str:
    return f"{comment.id}, {comment.category}, build {source_hash[:SHORT_HASH]}"


def write_export(store: Store, feedback: Feedback, build: Snapshot, out: Path, *, force: bool) -> list[Item]:
    """Writes all of it into the folder `out`, or nothing. The same feedback gives the same bytes."""
    files: dict[str, bytes] = {}
    items = [_item(each, store, build, files) for each in feedback.feedback]
    document = msgspec.json.encode(as_json(feedback, build, items))
    files[JSON_FILE] = msgspec.json.format(document) + b"\n"
    files[MARKDOWN_FILE] = as_markdown(feedback, build, items).encode()
    with drafted(out, force=force) as stage:
        put_files(stage, files)
    return items


def _item(comment: Comment, store: Store, build: Snapshot, files: dict[str, bytes]) -> Item:
    """Adds its pictures to `files`."""
    then, now = f"spots/{comment.id}.png", f"spots/{comment.id}-now.png"
    is_current, gone = comment.source_hash == build.hash, misfit(comment, build.bundle.model)
    if os.path.isfile(store.picture(comment.id)):  # noqa: PTH113 (Path's can raise)
        files[then] = read_bytes(store.picture(comment.id), limits.IMAGE_BYTES)
    if not gone and not (is_current and then in files):
        title = title_of(comment, build.hash) + ("" if is_current else " (the current one)")
        # The point was on the part as it was then.
        moved = comment if is_current else replace(comment, context=replace(comment.context, point=None))
        files[then if is_current else now] = spot_picture(moved, build.painter, title)
    return Item(comment, is_current, then if then in files else None, now if now in files else None, gone)


def counts(comments: Sequence[Comment]) -> dict[str, int]:
    by_category = {name: sum(each.category == name for each in comments) for name in get_args(Category)}
    return by_category | {"total": len(comments)}


def as_json(feedback: Feedback, build: Snapshot, items: Sequence[Item]) -> dict[str, Any]:
    """`rig-review-issue-export/1`. Items also say whether they are `current` and `resolved`."""
    sources = {name: each.reviewed_source for name, each in feedback.builds.items()} | {
        build.hash: build.parts
    }
    categories = []
    for category in get_args(Category):
        chosen = [each for each in items if each.comment.category == category]
        targets = sorted(
            {each.comment.target for each in chosen}, key=lambda target: (target.kind, target.name)
        )
        groups = [
            {
                "target": target,
                "items": [_entry(each, sources) for each in chosen if each.comment.target == target],
            }
            for target in targets
        ]
        categories.append({"category": category, "count": len(chosen), "targets": groups})
    return {
        "schema": "rig-review-issue-export/1",
        "session": {
            "schema": "rig-review-session/1",
            "id": build.hash[:SHORT_HASH],
            "revision": str(feedback.revision),
            "sourceHash": build.hash,
            "status": feedback.status(build.hash),
            "updatedAt": feedback.updated_at,
        },
        "counts": counts(feedback.feedback),
        "builds": [
            {
                "side": "single",
                "sourceHash": name,
                "reviewedSource": source,
                "status": feedback.status(name),
                "counts": counts([each for each in feedback.feedback if each.source_hash == name]),
            }
            for name, source in sources.items()
        ],
        "categories": categories,
    }


def _entry(item: Item, sources: dict[str, dict[str, str]]) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": item.comment.id, "side": "single", **msgspec.to_builtins(item.comment)}
    name = entry.pop("sourceHash")
    entry["selectedSource"] = {"sourceHash": name, "reviewedSource": sources.get(name, {})}
    return entry | {"current": item.current, "picture": item.picture, "pictureNow": item.picture_now}


def as_markdown(feedback: Feedback, build: Snapshot, items: Sequence[Item]) -> str:
    open_ = [each for each in items if not each.comment.resolved]
    sections = {
        "On this build": [each for each in open_ if each.current],
        "On earlier builds, still open": [each for each in open_ if not each.current],
        "Resolved": [each for each in items if each.comment.resolved],
    }
    blocks = [
        f"# Review: {feedback.status(build.hash).replace('-', ' ')}",
        f"Build `{build.hash[:SHORT_HASH]}`. {counted(len(items), 'comment')}, {len(open_)} open.",
    ]
    for heading, chosen in sections.items():
        blocks += [f"## {heading}"] if chosen else []
        blocks += [block for each in chosen for block in _blocks(each)]
    return "\n\n".join(blocks) + "\n"


def _blocks(item: Item) -> list[str]:
    comment, context = item.comment, item.comment.context
    facts = [f"- When: {_code(comment.when())}"]
    if context.skin is not None:
        facts.append(f"- Skin: {_code(context.skin)}")
    if context.point:
        x, y = context.point
        facts.append(f"- Clicked: world x {x:.1f}, y {y:.1f} on frame {context.frame}")
    if not item.current:
        facts.append(f"- Build: {_code(comment.source_hash[:SHORT_HASH])}")
    if item.gone:
        facts.append(f"- In the current build: {_code(item.gone)}")
    words = "\n".join(map(printable, comment.summary.splitlines()))
    fence = _ticks(words, least=3)
    pictures = {"as it was seen": item.picture, "in the current build": item.picture_now}
    return [
        f"### {comment.id}: {comment.category}, {_code(str(comment.target))}",
        f"{fence}text\n{words}\n{fence}",
        "\n".join(facts),
        *(f"![{comment.id} {label}]({path})" for label, path in pictures.items() if path),
    ]


def _code(text: str) -> str:
    """A span in which nothing is markup."""
    ticks = _ticks(text, least=1)
    gap = " " if len(ticks) > 1 else ""
    return f"{ticks}{gap}{printable(text)}{gap}{ticks}"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
