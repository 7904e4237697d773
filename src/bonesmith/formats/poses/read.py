"""Reads captured motion, whichever tool wrote it."""

from pathlib import Path
from typing import Any

import numpy as np

from bonesmith.base import limits
from bonesmith.base.codes import JSON_DUPLICATE_KEY
from bonesmith.base.files import entry_names, native, read_text, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.jsonfile import JsonFile, parse_json, read_json
from bonesmith.base.tags import refuse_newer
from bonesmith.base.usage import misuse
from bonesmith.formats.poses import bounds, codes
from bonesmith.formats.poses.bvh import parse_bvh
from bonesmith.formats.poses.bvh_body import body_in
from bonesmith.formats.poses.clip import Clip
from bonesmith.formats.poses.detected import ASSUMED_FPS, clip_from, rate_assumed
from bonesmith.formats.poses.layouts import layout_named
from bonesmith.formats.poses.sequence import SEQUENCE_SPEC
from bonesmith.formats.poses.sightings import Frame, frames_in, lists_people, malformed, number_in
from bonesmith.formats.poses.view import VIEWS, Body, Stage, starts_with_rest_frame, view_degrees


def read_poses(
    path: Path,
    *,
    layout: str | None = None,
    fps: float | None = None,
    person: int | str | None = None,
    view: str | float | None = None,
) -> tuple[Clip, list[Finding]]:
    """One person's motion, from a BVH file, a JSON file or a folder with a JSON file for each frame.

    `layout` is one of `layouts.LAYOUTS`. `fps` overrides the file's timing. `person` is an id, or a number
    from 0 for the most prominent. `view`, for BVH, is one of `view.VIEWS` or degrees.
    Raises `Misuse` for a wrong path or option, and `Refused` for a file that cannot be used.
    """
    layout = None if layout is None else layout_named(layout)
    degrees = None if view is None else view_degrees(view)
    if fps is not None and not bounds.SLOWEST_FPS <= fps <= bounds.FASTEST_FPS:
        fix = f"give --fps from {bounds.SLOWEST_FPS:g} to {bounds.FASTEST_FPS:g}"
        raise misuse(f"{fps:g} is not a frame rate", fix)
    at = Place(shown(path))
    file = None
    if names := entry_names(path):
        frames, head = _folder(path, names)
    else:
        text = read_text(path)
        if path.suffix.lower() == ".bvh" or text.lstrip()[:9].upper() == "HIERARCHY":
            clip, findings = _from_bvh(text, shown(path), fps, degrees)
            return clip, findings + _unused(at, "BVH names one person's joints", layout=layout, person=person)
        file = parse_json(text, shown(path))
        frames, head = _file(file)
    try:
        clip, findings = clip_from(frames, head, at, layout=layout, fps=fps, person=person)
    except Refused as refusal:
        raise type(refusal)(*(file.with_lines(refusal.findings) if file else refusal.findings)) from None
    return clip, findings + _unused(at, "these points were already seen from one side", view=view)


def _file(file: JsonFile) -> tuple[list[Frame], dict[str, Any]]:
    refuse_newer(file, SEQUENCE_SPEC)
    # The parser's other fault is NaN, which is how Python writes a point that was not seen. It reads as null.
    if repeated := [finding for finding in file.findings if finding.code == JSON_DUPLICATE_KEY.name]:
        raise Refused(*repeated)
    try:
        frames = frames_in(file.data, file.root)
    except Refused as refusal:
        raise Refused(*file.with_lines(refusal.findings)) from None
    head = file.data[0] if isinstance(file.data, list) and file.data else file.data
    return frames, head if isinstance(head, dict) else {}


def _folder(folder: Path, names: list[str]) -> tuple[list[Frame], dict[str, Any]]:
    at = Place(shown(folder))
    files = [name for name in names if name.lower().endswith(".json") and not name.startswith(".")]
    limits.CLIP_FRAMES.check(len(files), at, bounds.SHORTEN)
    if len(files) == 1:
        return _file(read_json(folder / native(files[0])))
    inner = [path for name in names if (path := folder / native(name)).is_dir() and not path.is_symlink()]
    if not files and len(inner) == 1:
        # Capture tools give each camera a folder, even where there is only one.
        return _folder(inner[0], entry_names(inner[0]))
    numbered = [(number, name) for name in files if (number := number_in(name)) is not None]
    choose = f"give one clip's own file or folder; here are {', '.join((files or names)[:8])}"
    if not numbered:
        raise malformed("this folder has no numbered JSON files, one for each frame", at, choose)
    frames: dict[int, Frame] = {}
    head: dict[str, Any] = {}
    for number, name in sorted(numbered):
        file = read_json(folder / native(name))
        parts, its_head = _file(file)
        if number in frames or (len(parts) > 1 and not lists_people(file.data)):
            raise malformed(f'this folder holds more than one clip: see "{name}"', at, choose)
        frames[number] = Frame([each for part in parts for each in part.people], file.root, number)
        head = head or its_head
    return list(frames.values()), head


def _from_bvh(text: str, file: str, fps: float | None, degrees: float | None) -> tuple[Clip, list[Finding]]:
    at = Place(file)
    bvh, findings = parse_bvh(text, file)
    if not (fps or bvh.fps):
        findings.append(rate_assumed(at))
    rate = fps or bvh.fps or ASSUMED_FPS
    limits.DURATION.check(len(bvh.rows) / rate, at, bounds.SHORTEN)
    body, lacking = body_in(bvh, at)
    findings += lacking
    if starts_with_rest_frame(body):
        body = Body(body.points[1:])
        message = "the first frame is a reference pose, such as a T-pose, and was left out"
        findings.append(codes.BVH_REST_FRAME_DROPPED.note(message, at, fix="to keep it, repeat its line"))
    stage = Stage(body)
    if degrees is None:
        degrees, reason = stage.best_view()
        nearest = min(VIEWS, key=lambda name: abs(VIEWS[name] - degrees))
        message = f"seen from the {nearest} ({round(degrees)} degrees), since {reason}"
        fix = f"for another, give --view {', '.join(VIEWS)} or degrees"
        findings.append(codes.BVH_VIEW_CHOSEN.note(message, at, fix=fix))
    points, depths, size = stage.flatten(degrees)
    clip = Clip(
        times=np.arange(len(points), dtype=np.float64) / rate,
        points=points,
        scores=np.isfinite(depths).astype(np.float64),
        depths=depths,
        size=size,
        source=f"bvh, seen from {round(degrees)} degrees",
    )
    return clip, findings


def _unused(at: Place, reason: str, **options: object) -> list[Finding]:
    return [
        codes.POSES_OPTION_UNUSED.warn(f"--{name} does nothing here: {reason}", at, fix="leave it out")
        for name, value in options.items()
        if value is not None
    ]
