"""Tracked stances as an animation that an animator would accept."""

import numpy as np

from bonesmith.author.fit.keying.cycle import period_of
from bonesmith.author.fit.keying.marks import Marks, trust_in
from bonesmith.author.fit.keying.paths import Timing, solve_paths
from bonesmith.author.fit.keying.switches import attachment_tracks, order_keys, steadied
from bonesmith.author.fit.keying.tracks import bone_tracks, tint_tracks, written
from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.author.trial import Json
from bonesmith.engine.layout import BLOCK, Step

TOLERANCE = 0.5
"""Pixels by which keys may miss a seen part, unless another tolerance is given."""
# No tracking is finer than this, and 0 would ask for endless decimals.
_FINEST = 0.01


def keyed(subject: Subject, shot: Shot, tracked: Tracked, tolerance: float | None = None) -> Json:
    """The animation object of a motion spec. A larger `tolerance`, in pixels, gives fewer keys."""
    model, times, is_sampled = subject.model, np.array(shot.times, float), shot.fps is not None
    tolerance = TOLERANCE if tolerance is None else max(tolerance, _FINEST)
    stances = steadied(subject, tracked.stances, tracked.viewport)
    worn, seen = (np.array([each.attachments for each in these]) for these in (stances, tracked.stances))
    visibility = tracked.visibility * (worn == seen)
    marks = Marks(subject, stances, visibility, tracked.viewport.scale)
    tints = marks.values.reshape(len(times), -1, BLOCK)[:, len(model.bones) :][:, : len(model.slots), :4]
    period = None if times[0] else period_of(marks, times, tints, is_sampled=is_sampled)
    # A closing frame is the first one again.
    timing = Timing(times[:-1] if period == times[-1] else times, period, is_sampled)
    count, duration = len(timing.times), written(period or times[-1])
    # What has faded away shows nothing, and that is no guess.
    trust = np.where(tints[..., 3] < 0.1, 1, trust_in(visibility)) * (worn >= 0)
    tracks = [
        *bone_tracks(model, marks, solve_paths(model, marks, timing, tolerance), timing, tolerance),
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
    animation = {"duration": duration, "loop": period is not None, "tracks": tracks}
    _fill(tracks, duration, model.bones[0].name)
    return animation | ({"drawOrder": orders} if orders else {})


def _fill(tracks: list[Json], duration: float, root: str) -> None:
    """An animation lasts until its last key, so one that ends on a hold needs a key there."""
    if duration and not any(each["keys"][-1]["t"] == duration for each in tracks):
        if not tracks:
            tracks.append({"bone": root, "property": "rotate", "keys": [{"t": 0.0, "v": [0]}]})
        tracks[0]["keys"].append({"t": duration, "v": tracks[0]["keys"][-1]["v"]})
