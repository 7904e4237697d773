"""A rig as tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bonesmith.base.text import aligned
from bonesmith.base.usage import misuse
from bonesmith.compiler.explain import AnimationRow, AttachmentRow, Explanation, explain_build, explain_specs
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.jobs.arguments import FilePath, optional_path
from bonesmith.jobs.report import Report, job


@job
def explain(
    build: FilePath | None = None,
    *,
    rig: FilePath | None = None,
    motion: FilePath | None = None,
    images: FilePath | None = None,
    manifest: FilePath | None = None,
    atlas: FilePath | None = None,
) -> Report:
    """The bones, slots, constraints and keys of a `build`, or of a `rig` and `motion` spec. Runs no gate."""
    if build is not None and not (rig or motion or images or manifest):
        explanation, findings = explain_build(Path(build), optional_path(atlas))
    elif build is None and rig and motion and not atlas:
        specs = read_specs(Path(rig), Path(motion), optional_path(manifest), optional_path(images))
        explanation, findings = explain_specs(specs)
    else:
        fix = "give either BUILD (with --atlas), or both --rig and --motion (with --images and --manifest)"
        raise misuse("explain needs one rig", fix)
    return Report(findings, explanation, _lines(explanation))


def _lines(explanation: Explanation) -> Iterator[str]:
    stage = explanation.stage
    yield f"stage: {stage[2]} x {stage[3]} from {stage[0]}, {stage[1]}" if stage else "stage: none"
    yield from _table(
        "bones",
        ["name", "parent", "length", "x", "y", "rotation", "world x", "world y", "world rotation"],
        [[bone.name, bone.parent, bone.length, *bone.local, *bone.world] for bone in explanation.bones],
    )
    slots: list[list[Any]] = []
    for index, slot in enumerate(explanation.slots):
        held = [_attachment(attachment) for attachment in slot.attachments] or ["-"]
        slots.append([index, slot.name, slot.bone, slot.setup, slot.color, slot.blend, held[0]])
        slots += [[""] * 6 + [other] for other in held[1:]]
    yield from _table("slots, back to front", ["", "name", "bone", "setup", "color", "blend", "holds"], slots)
    if explanation.dropped_slots:
        yield f"  left out, because nothing fills them: {_text(explanation.dropped_slots)}"
    yield from _table(
        "constraints, in order",
        ["name", "type", "settings"],
        [[each.name, each.type, each.settings] for each in explanation.constraints],
    )
    for animation in explanation.animations:
        yield from _animation(animation)


def _attachment(row: AttachmentRow) -> str:
    words = [f"{row.name}: {'weighted ' * row.weighted}{row.type}"]
    words += [f"{row.size[0]} x {row.size[1]}"] if row.size else []
    words += [f"{row.vertices} vertices"] if row.vertices else []
    if len(row.regions) > 1:
        words.append(f"{len(row.regions)} frames from {row.regions[0]}")
    elif row.regions not in ([], [row.name]):
        words.append(f"shows {row.regions[0]}")
    return ", ".join(words + ([] if row.skin == DEFAULT_SKIN else [f"in skin {row.skin}"]))


def _animation(animation: AnimationRow) -> Iterator[str]:
    loop = {None: "", True: ", loops", False: ", plays once"}[animation.loop]
    yield ""
    yield f'animation "{animation.name}": {animation.duration} s{loop}'
    for timeline in animation.timelines:
        yield f"  {timeline.label}"
        yield from _aligned([[key.time, key.value, key.curve or ""] for key in timeline.keys], indent=4)


def _table(title: str, heads: list[str], rows: list[list[Any]]) -> Iterator[str]:
    if rows:
        yield from ("", title, *_aligned([heads, *rows], indent=2))


def _aligned(rows: Sequence[Sequence[Any]], indent: int) -> list[str]:
    return aligned([[_text(value) for value in row] for row in rows], indent)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, dict):
        return " ".join(f"{key}={_nested(item)}" for key, item in value.items()) or "-"
    if isinstance(value, bool):
        return str(value).lower()
    return "-" if value is None else str(value)


def _nested(value: Any) -> str:
    return f"({_text(value)})" if isinstance(value, list | dict) else _text(value)
