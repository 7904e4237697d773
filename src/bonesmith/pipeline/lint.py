"""Linting a build that is on disk."""

from pathlib import Path

from msgspec import Struct

from bonesmith.base.files import native
from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed
from bonesmith.base.output import safe_names, staged
from bonesmith.base.progress import Progress
from bonesmith.engine.load import Loaded, load
from bonesmith.engine.model import fullest_skin
from bonesmith.formats.meta import read_meta
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.judge.expect.run import broken_expectations
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import LINT_SKIN_CHOSEN
from bonesmith.judge.lint.overridden import overridden_keys
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.run import Verdict, judge_all
from bonesmith.judge.lint.sighting import Sighting
from bonesmith.judge.lint.waivers import waived, waiver_for
from bonesmith.pipeline.tracing import at_source

_SETUP = "setup"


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
    """`size` is the figure's, in world units. `seen` is in the order of the findings, less the waived."""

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
    loaded: Loaded | None = None,
) -> tuple[Linted, list[Finding]]:
    """Judges BUILD's motion, and writes marked pictures into the folder `out`, if given.

    A broken expectation fails; all else warns. Raises `Refused` if it cannot be posed. `loaded` is BUILD,
    if the caller has read it already.
    """
    skeleton = find_skeleton(build)
    model, export = loaded or load(skeleton, atlas)
    rig = Rig(model, export, read_meta(skeleton), fullest_skin(model) if skin is None else skin)
    names = safe_names([*(each.name for each in model.animations), _SETUP])
    played: list[Played] = []
    seen: list[Seen] = []
    findings: list[Finding] = []
    pictures: dict[str, bytes] = {}
    for judged in judge_all(rig, animation, loop, progress):
        clip = judged.clip
        broken = broken_expectations(clip)
        sightings = [each for each in judged.sightings if not _repeats(each, broken)]
        waivers = [waiver_for(each, rig.meta) for each in sightings]
        open_ = [each for each, waiver in zip(sightings, waivers, strict=True) if waiver is None]
        findings += [each.finding("fail") for each in broken] + [each.finding() for each in open_]
        findings += [waived(each, waiver) for each, waiver in zip(sightings, waivers, strict=True) if waiver]
        findings += overridden_keys(clip)
        played.append(Played(clip.animation, round(clip.duration, 6), clip.loop, judged.verdicts))
        name = f"{names[_SETUP if clip.animation is None else clip.animation]}.png"
        if out and (broken or open_):
            pictures[name] = _picture(clip, [*broken, *open_])
        picture = out / name if out and name in pictures else None
        seen += [_seen(each, picture) for each in (*broken, *open_)]
    if out:
        judged_names = [_SETUP if each.animation is None else each.animation for each in played]
        _write(out, pictures, [out / native(f"{names[each]}.png") for each in judged_names])
    findings = at_source(findings, export, skeleton, atlas)
    if rig.skin != skin:
        findings.append(_skin_note(rig))
    linted = Linted(skeleton, rig.skin, round(rig.size, 2), played, seen)
    return linted, [*findings, *export.source.with_lines(export.caveats)]


def _repeats(sighting: Sighting, broken: list[Sighting]) -> bool:
    """An expectation that is judged by a rule says the same thing as that rule."""
    return any(each.message == sighting.message for each in broken)


def _seen(each: Sighting, picture: Path | None) -> Seen:
    return Seen(each.code.name, each.animation, round(each.time, 4), each.slots, each.bone, picture)


def _picture(clip: Clip, sightings: list[Sighting]) -> bytes:
    from bonesmith.formats.pictures.png import encode_png
    from bonesmith.judge.lint.marking import marked

    return encode_png(marked(clip, sightings))


def _write(out: Path, pictures: dict[str, bytes], stale: list[Path]) -> None:
    """An earlier picture of an animation that is now clean is removed."""
    with staged(out, is_sealed, stale) as stage:
        for name, data in pictures.items():
            (stage / native(name)).write_bytes(data)


def _skin_note(rig: Rig) -> Finding:
    others = [each.name for each in rig.model.skins if each.name not in (rig.skin, "default")]
    fix = f"give --skin to judge another: {listed(others)}" if others else "give --skin to say so outright"
    message = f'the art is in named skins, so the rig was judged in skin "{rig.skin}"'
    return LINT_SKIN_CHOSEN.note(message, Place(), found=rig.skin, fix=fix)
