"""Tracked stances as an animation that an animator would accept."""

import numpy as np
from msgspec.structs import replace

from bonesmith.author.fit.keying.bends import with_bends
from bonesmith.author.fit.keying.cycle import period_of
from bonesmith.author.fit.keying.marks import FAINT, Marks, sizes, trust_in
from bonesmith.author.fit.keying.paths import Paths, Timing, solve_paths
from bonesmith.author.fit.keying.switches import attachment_tracks, order_keys, steadied
from bonesmith.author.fit.keying.tracks import pose_tracks, tint_tracks, written
from bonesmith.author.fit.posing import visibility
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.author.trial import Json
from bonesmith.engine.layout import BLOCK, Step
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats, Mask

TOLERANCE = 0.5
"""Pixels by which keys may miss a seen part, unless another tolerance is given."""
# No tracking is finer than this, and 0 would ask for endless decimals.
_FINEST = 0.01
# A hidden part that strays this many pixels is looked at, and is exposed if this much more of it shows.
_STRAYED, _EXPOSED = 1.0, 0.08
# The trust then put in its guess, which at least was out of sight.
_KEPT_HIDDEN = 0.5


def keyed(subject: Subject, shot: Shot, tracked: Tracked, tolerance: float | None = None) -> Json:
    """The animation object of a motion spec. A larger `tolerance`, in pixels, gives fewer keys."""
    model, times, is_sampled = subject.model, np.array(shot.times, float), shot.fps is not None
    tolerance = TOLERANCE if tolerance is None else max(tolerance, _FINEST)
    marks = Marks(subject, tracked.stances, tracked.visibility, tracked.viewport.scale)
    period = None if times[0] else period_of(marks, times, _tints(model, marks.values), is_sampled=is_sampled)
    # A closing frame is the first one again.
    timing = Timing(times[:-1] if period == times[-1] else times, period, is_sampled)
    paths = solve_paths(model, marks, timing, tolerance)
    if (exposed := _exposed(subject, marks, paths, tracked)).any():
        marks.trust[: len(exposed)][exposed] = _KEPT_HIDDEN
        paths = solve_paths(model, marks, timing, tolerance)
    stances = steadied(subject, _restanced(model, tracked.stances, paths), tracked.viewport)
    tracks = pose_tracks(model, marks, paths, timing, tolerance)
    tracks += _fades(model, stances[: len(timing.times)], tracked.visibility, timing, tolerance)
    if period is not None and period > times[-1]:
        stances, times = [*stances, stances[0]], np.append(times, period)
    duration = written(times[-1])
    tracks += attachment_tracks(subject, stances, times)
    tracks += [
        {"physics": each.name, "property": "mix", "keys": [{"t": 0.0, "v": [0]}]}
        for each in model.constraints
        if each.kind == Step.PHYSICS
    ]
    orders = order_keys(subject, stances, times)
    _fill(tracks, duration, model.bones[0].name)
    iks = [each for each in tracks if "constraint" in each]
    iks = with_bends(model, iks, np.array([each.values for each in stances]), times)
    others = {name: each for name, each in (("ik", iks), ("drawOrder", orders)) if each}
    tracks = [each for each in tracks if "constraint" not in each]
    return {"duration": duration, "loop": period is not None, "tracks": tracks} | others


def _tints(model: Model, values: Floats) -> Floats:
    """[frame, slot, RGBA], as a view of [frame, value]."""
    return values.reshape(len(values), -1, BLOCK)[:, len(model.bones) :][:, : len(model.slots), :4]


def _restanced(model: Model, stances: list[Stance], paths: Paths) -> list[Stance]:
    """On the paths, and with their own tints."""
    values = paths.values[np.arange(len(stances)) % len(paths.values)]
    _tints(model, values)[:] = _tints(model, np.array([each.values for each in stances]))
    return [replace(each, values=row) for each, row in zip(stances, values, strict=True)]


def _fades(
    model: Model, stances: list[Stance], shares: Floats, timing: Timing, tolerance: float
) -> list[Json]:
    tints = _tints(model, np.array([each.values for each in stances]))
    # What has faded away shows nothing, and that is no guess.
    trust = np.where(tints[..., 3] < FAINT, 1, trust_in(shares[: len(stances)]))
    is_worn = np.array([each.attachments for each in stances]) >= 0
    return tint_tracks(model, tints, trust * is_worn, timing, tolerance)


def _exposed(subject: Subject, marks: Marks, paths: Paths, tracked: Tracked) -> Mask:
    """[frame, patch]: hidden parts that their smooth paths would bring into view."""
    count, stances = len(paths.values), _restanced(subject.model, tracked.stances, paths)
    is_astray = sizes(marks.places(paths.values) - marks.targets[:count]) > _STRAYED
    exposed: Mask = is_astray & marks.shown[:count] & (marks.trust[:count] < _KEPT_HIDDEN)
    for frame in np.flatnonzero(exposed.any(axis=1)):
        shares = visibility(subject, stances[frame], tracked.viewport)
        exposed[frame] &= (shares - tracked.visibility[frame] > _EXPOSED)[marks.slots]
    return exposed


def _fill(tracks: list[Json], duration: float, root: str) -> None:
    """An animation lasts until its last key, so one that ends on a hold needs a key there."""
    if duration and not any(each["keys"][-1]["t"] == duration for each in tracks):
        if not tracks:
            tracks.append({"bone": root, "property": "rotate", "keys": [{"t": 0.0, "v": [0]}]})
        tracks[0]["keys"].append(tracks[0]["keys"][-1] | {"t": duration})
