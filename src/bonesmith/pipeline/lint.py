"""Linting a build that is on disk."""

from pathlib import Path

from msgspec import Struct

from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed
from bonesmith.engine.load import load
from bonesmith.formats.meta import read_meta
from bonesmith.formats.spine.export import find_atlas, find_skeleton
from bonesmith.judge.lint.codes import LINT_SKIN_CHOSEN
from bonesmith.judge.lint.rig import Rig, fullest_skin
from bonesmith.judge.lint.run import Progress, Verdict, judge_all
from bonesmith.judge.lint.sighting import Sighting
from bonesmith.pipeline.tracing import in_specs, is_as_built


class Played(Struct, frozen=True):
    """`animation` is None for the setup pose. `duration` is in seconds."""

    animation: str | None
    duration: float
    loop: bool
    rules: list[Verdict]


class Seen(Struct, frozen=True):
    """A finding's subject, for a script. `picture` is the marked frame, if one was written."""

    code: str
    animation: str | None
    time: float
    slots: tuple[str, ...]
    bone: str | None
    picture: Path | None = None


class Linted(Struct, frozen=True):
    """`size` is the figure's, in world units. `seen` is in the order of the M findings."""

    skeleton: Path
    skin: str | None
    size: float
    animations: list[Played]
    seen: list[Seen]


def lint(
    build: Path,
    *,
    animation: str | None = None,
    skin: str | None = None,
    loop: bool | None = None,
    out: Path | None = None,
    atlas: Path | None = None,
    progress: Progress | None = None,
) -> tuple[Linted, list[Finding]]:
    """Judges BUILD's motion. Raises `Refused` only if it cannot be posed."""
    skeleton = find_skeleton(build)
    model, export = load(skeleton, atlas)
    rig = Rig(model, export, read_meta(skeleton), fullest_skin(model) if skin is None else skin)
    played: list[Played] = []
    sightings: list[Sighting] = []
    for judged in judge_all(rig, animation, loop, progress):
        clip = judged.clip
        played.append(Played(clip.animation, round(clip.duration, 6), clip.loop, judged.verdicts))
        sightings += judged.sightings
    findings = [each.finding() for each in sightings]
    if (
        findings
        and rig.meta
        and not rig.meta.target
        and is_as_built(rig.meta, skeleton, atlas or find_atlas(skeleton))
    ):
        findings = in_specs(findings, export, rig.meta, skeleton.parent)
    if rig.skin != skin:
        findings.append(_skin_note(rig))
    seen = [
        Seen(each.code.name, each.animation, round(each.time, 4), each.slots, each.bone) for each in sightings
    ]
    linted = Linted(skeleton, rig.skin, round(rig.size, 2), played, seen)
    return linted, export.source.with_lines([*findings, *export.caveats])


def _skin_note(rig: Rig) -> Finding:
    others = [each.name for each in rig.model.skins if each.name not in (rig.skin, "default")]
    fix = f"give --skin to judge another: {listed(others)}" if others else "give --skin to say so outright"
    message = f'the art is in named skins, so the rig was judged in skin "{rig.skin}"'
    return LINT_SKIN_CHOSEN.note(message, Place(), found=rig.skin, fix=fix)
