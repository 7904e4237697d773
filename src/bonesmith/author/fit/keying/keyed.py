"""Tracked stances as an animation that an animator would accept."""

import numpy as np
from msgspec.structs import replace

from bonesmith.author.fit.keying.cycle import period_of
from bonesmith.author.fit.keying.marks import FAINT, Marks, sizes, trust_in
from bonesmith.author.fit.keying.paths import Paths, Timing, solve_paths
from bonesmith.author.fit.keying.switches import attachment_tracks, order_keys, steadied
from bonesmith.author.fit.keying.tracks import pose_tracks, tint_tracks, written
from bonesmith.author.fit.posing import visibility
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.author.trial import Json
from bonesmith.engine.layout import BLOCK, Step
from bonesmith.geometry.arrays import Mask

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
    stances = steadied(subject, tracked.stances, tracked.viewport)
    worn, seen = (np.array([each.attachments for each in these]) for these in (stances, tracked.stances))
    shares = tracked.visibility * (worn == seen)
    marks = Marks(subject, stances, shares, tracked.viewport.scale)
    tints = marks.values.reshape(len(times), -1, BLOCK)[:, len(model.bones) :][:, : len(model.slots), :4]
    period = None if times[0] else period_of(marks, times, tints, is_sampled=is_sampled)
    # A closing frame is the first one again.
    timing = Timing(times[:-1] if period == times[-1] else times, period, is_sampled)
    count, duration = len(timing.times), written(period or times[-1])
    paths = solve_paths(model, marks, timing, tolerance)
    if (exposed := _exposed(subject, stances, marks, paths, tracked)).any():
        marks.trust[:count][exposed] = _KEPT_HIDDEN
        paths = solve_paths(model, marks, timing, tolerance)
    # What has faded away shows nothing, and that is no guess.
    trust = np.where(tints[..., 3] < FAINT, 1, trust_in(shares)) * (worn >= 0)
    tracks = [
        *pose_tracks(model, marks, paths, timing, tolerance),
        *tint_tracks(model, tints[:count], trust[:count], timing, tolerance),
    ]
    if period is not None and period > times[-1]:
        stances, times = [*stances, stances[0]], np.append(times, period)
    tracks += attachment_tracks(subject, stances, times)
    tracks += [
        {"physics": each.name, "property": "mix", "keys": [{"t": 0.0, "v": [0]}]}
        for each in model.constraints
        if each.kind == Step.PHYSICS
    ]
    orders = order_keys(subject, stances, times)
    _fill(tracks, duration, model.bones[0].name)
    iks = [each for each in tracks if "constraint" in each]
    others = {name: each for name, each in (("ik", iks), ("drawOrder", orders)) if each}
    tracks = [each for each in tracks if "constraint" not in each]
    return {"duration": duration, "loop": period is not None, "tracks": tracks} | others


def _exposed(subject: Subject, stances: list[Stance], marks: Marks, paths: Paths, tracked: Tracked) -> Mask:
    """[frame, patch]: hidden parts that their smooth paths would bring into view."""
    count = len(paths.values)
    is_astray = sizes(marks.places(paths.values) - marks.targets[:count]) > _STRAYED
    exposed: Mask = is_astray & marks.shown[:count] & (marks.trust[:count] < _KEPT_HIDDEN)
    for frame in np.flatnonzero(exposed.any(axis=1)):
        shares = visibility(subject, replace(stances[frame], values=paths.values[frame]), tracked.viewport)
        exposed[frame] &= (shares - tracked.visibility[frame] > _EXPOSED)[marks.slots]
    return exposed


def _fill(tracks: list[Json], duration: float, root: str) -> None:
    """An animation lasts until its last key, so one that ends on a hold needs a key there."""
    if duration and not any(each["keys"][-1]["t"] == duration for each in tracks):
        if not tracks:
            tracks.append({"bone": root, "property": "rotate", "keys": [{"t": 0.0, "v": [0]}]})
        tracks[0]["keys"].append(tracks[0]["keys"][-1] | {"t": duration})
