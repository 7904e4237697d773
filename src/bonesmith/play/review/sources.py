"""What a rig is compared with: frames, a video or a pose clip, as the page needs them."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from bonesmith.base.files import entry_names, missing, shown
from bonesmith.base.findings import Finding, Refused
from bonesmith.base.server import Rejected, Response, json_response
from bonesmith.formats.footage import Footage, read_footage
from bonesmith.formats.frames import FRAMES_FILE
from bonesmith.formats.pictures.codes import FRAMES_MISSING
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.poses.clip import JOINTS, Clip
from bonesmith.formats.poses.read import read_poses

_VIDEO_TYPES = {
    **dict.fromkeys((".mp4", ".m4v", ".mov"), "video/mp4"),
    **dict.fromkeys((".webm", ".mkv"), "video/webm"),
    ".ogv": "video/ogg",
}
_LIMBS = (
    ("shoulder", "elbow", "wrist", "hand"),
    ("shoulder", "hip", "knee", "ankle", "heel", "toe", "ankle"),
)
_TRUNK = (("l_shoulder", "neck", "r_shoulder"), ("l_hip", "r_hip"), ("neck", "nose", "head_top"))


class Source(Struct, frozen=True):
    """`about` describes it to the page. `content` answers for a frame's index, which only frames look at."""

    about: dict[str, Any]
    content: Callable[[int], Response]


def read_sources(
    path: Path, fps: float | None, animations: Collection[str]
) -> tuple[list[Source], list[Finding]]:
    """A source that names one of `animations` goes with that one alone, and any other with all."""
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a long name)
        raise missing(path)
    name, suffix = shown(path.resolve().name), path.suffix.lower()
    if path.is_file() and suffix in _VIDEO_TYPES:
        about = {"kind": "video", "name": name, "animations": _named(path, animations)}
        return [Source(about, lambda _: Response(path, _VIDEO_TYPES[suffix]))], []
    if path.is_dir() or suffix not in (".bvh", ".json") or path.name == FRAMES_FILE:
        try:
            footage, findings = read_footage(path, fps)
            return [_frames(each, animations) for each in footage], findings
        except Refused as refusal:
            holds_poses = any(each.endswith(".json") and each != FRAMES_FILE for each in entry_names(path))
            if refusal.findings[0].code != FRAMES_MISSING.name or not holds_poses:
                raise
    clip, findings = read_poses(path, fps=fps)
    figure = json_response(_stick_figure(clip))
    return [
        Source({"kind": "pose", "name": name, "animations": _named(path, animations)}, lambda _: figure)
    ], findings


def _named(path: Path, animations: Collection[str]) -> list[str] | None:
    return [shown(path.stem)] if shown(path.stem) in animations else None


def _frames(footage: Footage, animations: Collection[str]) -> Source:
    present = set(footage.indices)

    def content(index: int) -> Response:
        if index not in present:
            raise Rejected(f"the source has no frame {index}")
        return Response(encode_png(footage.picture(index)), "image/png")

    stated = footage.stated
    is_bound = footage.animation in animations or footage.animation is None
    about = {
        "kind": "frames",
        "name": f"{footage.name} ({'animated' if footage.source == 'file' else footage.source})",
        "animations": [footage.animation] if is_bound else None,
        "fps": footage.fps,
        "indices": footage.indices,
        "box": footage.viewport,
        "background": footage.background,
        "skin": footage.skin,
        "leadIn": ((stated.lead_in or 0) if stated.loop else 0) if stated else None,
    }
    return Source(about, content)


def _stick_figure(clip: Clip) -> dict[str, Any]:
    """Points are in the person's heights: x from the hips, y up from the floor. A missing one is null."""
    seen = np.asarray(np.isfinite(clip.points.sum(axis=2)).any(axis=1))
    points = clip.points.copy()
    if seen.any():
        across, down = clip.points[seen, :, 0], clip.points[seen, :, 1]
        lowest = np.nanmax(down, axis=1)
        height = max(float(np.percentile(lowest - np.nanmin(down, axis=1), 90)), 1e-9)
        hips = clip.joint("mid_hip")[seen, 0]
        middle = np.where(np.isfinite(hips), hips, np.nanmean(across, axis=1))
        points[seen] = np.dstack([across - middle[:, None], np.percentile(lowest, 98) - down]) / height
    chains = [(side, [f"{side}_{joint}" for joint in limb]) for side in "lr" for limb in _LIMBS]
    chains += [("trunk", list(chain)) for chain in _TRUNK]
    return {
        "times": (clip.times - clip.times[0]).round(4).tolist(),
        "points": points.round(4).reshape(len(points), -1).tolist(),
        "chains": [{"side": side, "joints": list(map(JOINTS.index, names))} for side, names in chains],
    }
