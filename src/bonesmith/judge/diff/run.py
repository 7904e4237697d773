"""Comparing two skeletons: their structure, their values and curves, and their poses."""

import math
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.names import suggest
from bonesmith.base.progress import Progress, unwatched
from bonesmith.engine.load import load_without_art
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.export import Export
from bonesmith.judge.diff.differences import Difference
from bonesmith.judge.diff.keys import key_differences
from bonesmith.judge.diff.poses import Pairing, PoseDistance, extent
from bonesmith.judge.diff.ratios import Measure, Section
from bonesmith.judge.diff.setup import Unmatched, setup_differences, unmatched
from bonesmith.judge.diff.structure import Outline, header_measures, sections

Loaded = tuple[Model, Export]


class Side(Struct, frozen=True):
    """One of the two skeletons: its file, its own version label, and how many of each thing it has."""

    file: str
    version: str | None
    counts: dict[str, int]


class Diff(Struct, frozen=True):
    """`same` says that no measure is under 1 and nothing differs, but for what is only reported.

    `differences` are largest first. `poses` start with the setup pose, and are empty if no bone is shared.
    """

    a: Side
    b: Side
    same: bool
    sections: list[Section]
    header: list[Measure]
    unmatched: list[Unmatched]
    differences: list[Difference]
    poses: list[PoseDistance]


def diff(
    a: Path,
    b: Path,
    pairs: Sequence[tuple[str, str]] = (),
    skin: str | None = None,
    advance: Progress = unwatched,
) -> tuple[Diff, list[Finding]]:
    """Compares two BUILDs, which need no atlas or images. Also returns the warnings of converting them.

    `pairs` name an animation of A and the one of B that it stands for. `skin` is worn for the poses.
    Raises `Refused` with what is wrong in both files.
    """
    first, second = _load_both(a, b)
    caveats = first[1].caveats + [each for each in second[1].caveats if each not in first[1].caveats]
    return compare(first, second, pairs, skin, advance), caveats


def compare(
    a: Loaded,
    b: Loaded,
    pairs: Sequence[tuple[str, str]] = (),
    skin: str | None = None,
    advance: Progress = unwatched,
) -> Diff:
    """Like `diff`, for rigs that are already loaded."""
    first, second = (Outline(export.sound_document(), export.source.root) for _, export in (a, b))
    paired = _paired(first.clips, second.clips, pairs)
    posers = Poser(a[0], skin), Poser(b[0], skin)
    pairing = Pairing(*posers)
    differences = list(setup_differences(first, second))
    poses = [pairing.distance(None, None)] if pairing.names else []
    for done, names in enumerate(paired.items(), 1):
        differences += key_differences(first, second, *names)
        poses += [pairing.distance(*names)] if pairing.names else []
        advance(done, len(paired))
    figure = extent(posers[1])
    differences.sort(key=lambda each: -_weight(each, figure))
    ratios, lone = sections(first, second, paired), unmatched(first, second, paired)
    same = not differences and not lone and all(each.ratio == 1 for each in ratios)
    header = header_measures(first.document.skeleton, second.document.skeleton)
    return Diff(_side(first, a[1]), _side(second, b[1]), same, ratios, header, lone, differences, poses)


def _load_both(*builds: Path) -> list[Loaded]:
    loaded, refusals = [], []
    for build in builds:
        try:
            loaded.append(load_without_art(build))
        except Refused as refusal:
            refusals.append(refusal)
    if refusals:
        findings = refusals[0].findings + (
            refusals[-1].findings if len(refusals) == len({*builds}) > 1 else []
        )
        raise (Misuse if any(isinstance(each, Misuse) for each in refusals) else Refused)(*findings)
    return loaded


def _paired(a: Collection[str], b: Collection[str], stated: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The stated pairs, then the rest by name. Two rigs of one animation each need no telling."""
    faults = []
    for column, (label, names) in enumerate((("A", a), ("B", b))):
        asked = [pair[column] for pair in dict.fromkeys(stated)]
        for name in dict.fromkeys(asked):
            if name not in names:
                message, fix = f'{label} has no animation "{name}"', suggest(name, names, "animation")
                faults.append(USAGE.fail(message, Place(), found=name, fix=fix))
            elif asked.count(name) > 1:
                message = f'animation "{name}" of {label} is paired more than once'
                faults.append(USAGE.fail(message, Place(), found=name, fix="keep one --as for it"))
    if faults:
        raise Misuse(*faults)
    if len(a) == len(b) == 1:
        return dict(zip(a, b, strict=True))
    pairs = dict(stated)
    taken = {*pairs.values()}
    return {name: pairs.get(name, name) for name in a if name in pairs or (name in b and name not in taken)}


def _weight(difference: Difference, figure: float) -> float:
    """Puts unlike units on one scale, where 1 is the figure's size, a radian, a second or a whole factor.

    What is not a number, such as another attachment, counts as 1.
    """
    if difference.size is None:
        return 1
    scales: dict[str | None, float] = {"units": figure, "degrees": math.degrees(1)}
    return difference.size / scales.get(difference.unit, 1)


def _side(rig: Outline, export: Export) -> Side:
    names = ("bones", "slots", "skins", "attachments", "constraints", "events")
    counts = {name: len(getattr(rig, name)) for name in names} | {"animations": len(rig.clips)}
    return Side(export.source.name, export.version, counts)
