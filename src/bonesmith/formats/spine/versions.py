"""Telling a Spine 4.3 file from an older one, by its label and by keys that 4.3 no longer reads."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from bonesmith.base.findings import Finding, Place
from bonesmith.base.jsonfile import JsonFile
from bonesmith.formats.spine.codes import (
    A00_ROUNDTRIP_PARSE,
    A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS,
    A02_NO_BONE_TRANSFORM_KEY,
    A16_SKELETON_VERSION_4_3,
)
from bonesmith.formats.spine.document import CONSTRAINT_TYPES
from bonesmith.formats.spine.upgrade.conversion import members

VERSION = "4.3.13"
"""The label that we write: the runtime release that our output is tested in."""

OLDER = ("3.8", "4.0", "4.1", "4.2")
"""The earlier lines whose JSON we convert."""

_LINE = re.compile(r"([0-9]+\.[0-9]+)(?:[.-].*)?", re.DOTALL)
_LABEL = re.compile(r"4\.3(\.[0-9]+(-.+)?)?")
_OLD_ANIMATION_KEYS = {"deform": "attachments", "draworder": "drawOrder", "paths": "path"}


def label_of(data: Any) -> str | None:
    """What a skeleton says its version is, such as "4.2.43"."""
    label = members(members(data).get("skeleton")).get("spine")
    return label if isinstance(label, str) else None


def line_of(label: str | None) -> str | None:
    """Such as "4.2". The format changes only from one line to the next."""
    match = _LINE.fullmatch(label or "")
    return match and match.group(1)


def version_label(source: JsonFile) -> Iterator[Finding]:
    if not isinstance(source.data, dict):
        return
    label = members(source.data.get("skeleton")).get("spine")
    if isinstance(label, str) and _LABEL.fullmatch(label):
        return
    message = f"this file is labelled Spine {label}, and Spine 4.3 is required"
    fix = "open it in the Spine 4.3 editor and export it again; changing the label alone converts nothing"
    if isinstance(label, str) and line_of(label) in OLDER:
        message = f"this file is old: it is from Spine {label}, and Spine 4.3 is required"
        fix = "convert it with `bonesmith import` and build the specs; changing the label converts nothing"
    elif isinstance(label, str):
        message += f" (JSON from {OLDER[0]} to {OLDER[-1]} is converted)"
        if _is_newer(label):
            fix = "export it as JSON for version 4.3 from the editor that made it, or update bonesmith"
    elif "spec" in source.data:
        message, fix = (
            "this is a spec, not a Spine skeleton",
            "run `bonesmith build` on it, and give the output",
        )
    else:
        message = "this file has no Spine version label, and Spine 4.3 is required"
        fix = f'if it is 4.3 data, set skeleton.spine to "{VERSION}"'
    found = label if isinstance(label, str) else None
    yield A16_SKELETON_VERSION_4_3.fail(
        message, source.root / "skeleton" / "spine", found=found, required="4.3", fix=fix
    )


def _is_newer(label: str) -> bool:
    return [float(part) for part in (line_of(label) or "0.0").split(".")] > [4, 3]


def is_another_format(source: JsonFile) -> bool:
    """Whether the file says that it is a spec or another version of Spine. No label says neither."""
    data = members(source.data)
    label = members(data.get("skeleton")).get("spine")
    return not _LABEL.fullmatch(label) if isinstance(label, str) else "spec" in data


def old_keys(source: JsonFile) -> Iterator[Finding]:
    """Keys that a 4.3 runtime would skip without a word, losing what they say."""
    if line_of(label_of(source.data)) not in OLDER:
        yield from _old_keys(source)
        return
    # In a file that really is old, editing them converts nothing, and one of each kind shows the harm.
    firsts: dict[str, Finding] = {}
    for finding in _old_keys(source):
        firsts.setdefault(finding.code, replace(finding, fix="convert the file with `bonesmith import`"))
    yield from firsts.values()


def _old_keys(source: JsonFile) -> Iterator[Finding]:
    data, root = members(source.data), source.root
    if "spec" in data and is_another_format(source):
        return
    for name in CONSTRAINT_TYPES:
        if name in data:
            yield A01_NO_LEGACY_TOPLEVEL_CONSTRAINT_ARRAYS.fail(
                f'the top-level "{name}" array is from before Spine 4.3, which would load none of it',
                root / name,
                found=name,
                required="constraints",
                fix=f'move its entries into "constraints", each with "type": "{name}"',
            )
    for index, bone in _items(data.get("bones")):
        if "transform" in bone:
            yield A02_NO_BONE_TRANSFORM_KEY.fail(
                f'bone "{bone.get("name")}" uses "transform", which Spine 4.3 ignores',
                root / "bones" / index / "transform",
                found="transform",
                required="inherit",
                fix='rename the key to "inherit"',
            )
    for index, constraint in _items(data.get("constraints")):
        if constraint.get("type") == "ik" and "uniform" in constraint:
            yield _renamed(root / "constraints" / index, "uniform", '"scaleY": "uniform"')
    if isinstance(label := members(data.get("skeleton")).get("spine"), str) and _LABEL.fullmatch(label):
        yield from _old_animation_keys(members(data.get("animations")), root / "animations")


def _old_animation_keys(animations: dict[str, Any], at: Place) -> Iterator[Finding]:
    for name, animation in animations.items():
        for old, new in _OLD_ANIMATION_KEYS.items():
            if old in members(animation):
                yield _renamed(at / name, old, f'"{new}"')
        for bone, named in members(members(animation).get("bones")).items():
            for index, key in _items(members(named).get("rotate")):
                if "angle" in key:
                    yield _renamed(at / name / "bones" / bone / "rotate" / index, "angle", '"value"')
                    break


def _renamed(at: Place, old: str, new: str) -> Finding:
    message = f'"{old}" is from before Spine 4.3, which ignores it'
    return A00_ROUNDTRIP_PARSE.fail(message, at / old, found=old, fix=f"write {new} as Spine 4.3 does")


def _items(value: Any) -> Iterator[tuple[int, dict[str, Any]]]:
    if isinstance(value, list):
        yield from ((index, item) for index, item in enumerate(value) if isinstance(item, dict))
