"""Follows people from frame to frame. Detectors list them in any order, and lose them now and then."""

import numpy as np
from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import nearest
from bonesmith.formats.poses.codes import POSES_PERSON_CHOSEN
from bonesmith.geometry.arrays import Floats

# How far joints may be from where they were last seen, in the person's heights: at once, more for each
# second unseen, and at most.
_REACH, _REACH_A_SECOND, _FARTHEST = 0.4, 1.5, 2.0
# The cost, in heights, of having been lost for a second or more. Without it a stray double detection
# leaves a track that competes for the person ever after.
_LOST_COST = 0.2
# Someone seen for fewer frames than this, and than this share of the longest track, is a false detection.
_STRAY_FRAMES, _STRAY_SHARE = 5, 0.1
_TRACKS_REMEMBERED, _PEOPLE_LISTED = 64, 5


class _Track(Struct):
    """`pose` is each joint where last seen, moved along with the rest. `height` is the largest of late."""

    sightings: list[int]
    pose: Floats
    height: float
    time: float


def follow(
    joints: Floats, times: Floats, ids: list[str | None], person: int | str | None, at: Place
) -> tuple[list[int], list[Finding]]:
    """Which of the sightings are of one person.

    `joints` is [sighting, joint, (x, y, score)], in order of `times`. People count from 0, by how large,
    how surely and how long they are seen.
    """
    points = joints[..., :2]
    heights = np.maximum(np.linalg.norm(np.nanmax(points, axis=1) - np.nanmin(points, axis=1), axis=1), 1)
    tracks = _by_id(ids, times) or _without_strays(_by_position(points, heights, times))
    prominence = heights * np.nansum(joints[..., 2], axis=1)
    tracks.sort(key=lambda track: -prominence[track].sum())
    chosen = _chosen(person, [ids[track[0]] for track in tracks], at)
    if len(tracks) == 1:
        return tracks[0], []
    listed = "; ".join(
        f"{index} is in {len(track)} frames, around x = {np.nanmean(points[track, :, 0]):.0f}"
        for index, track in enumerate(tracks[:_PEOPLE_LISTED])
    )
    message = f"followed person {chosen} of {len(tracks)}: {listed}"
    return tracks[chosen], [
        POSES_PERSON_CHOSEN.note(message, at, fix="for another, give --person its number")
    ]


def _chosen(person: int | str | None, ids: list[str | None], at: Place) -> int:
    wanted = str(person or 0)
    numbers = [str(index) for index in range(len(ids))]
    if person is not None and wanted in ids:
        return ids.index(wanted)
    if wanted in numbers:
        return numbers.index(wanted)
    close = nearest(wanted, filter(None, ids))
    fix = f"give --person {close or f'a number from 0 to {len(ids) - 1}'}"
    raise Misuse(USAGE.fail(f"there is no person {wanted}", at, fix=fix))


def _without_strays(tracks: list[list[int]]) -> list[list[int]]:
    fewest = min(_STRAY_FRAMES, _STRAY_SHARE * max(map(len, tracks)))
    return [track for track in tracks if len(track) >= fewest]


def _by_id(ids: list[str | None], times: Floats) -> list[list[int]]:
    """Empty unless everybody has a name, and no two share one in a frame."""
    if None in ids or len(set(zip(ids, times.tolist(), strict=True))) < len(ids):
        return []
    tracks: dict[str | None, list[int]] = {}
    for index, name in enumerate(ids):
        tracks.setdefault(name, []).append(index)
    return list(tracks.values())


def _by_position(points: Floats, heights: Floats, times: Floats) -> list[list[int]]:
    frames = np.split(np.arange(len(times)), np.flatnonzero(np.diff(times)) + 1)
    if len(frames) == len(times):
        return [list(range(len(times)))]
    tracks: list[_Track] = []
    recent: list[_Track] = []
    for frame in frames:
        now = float(times[frame[0]])
        matches = _matches(recent, points[frame], heights[frame], now)
        for place, index in enumerate(frame.tolist()):
            if (track := matches.get(place)) is None:
                track = _Track([], points[index], 0.0, now)
                tracks.append(track)
                recent.append(track)
            moved = track.pose + np.nanmean(points[index] - track.pose, axis=0)
            track.pose = np.where(np.isnan(points[index]), moved, points[index])
            track.height, track.time = max(float(heights[index]), (track.height + heights[index]) / 2), now
            track.sightings.append(index)
        recent = sorted(recent, key=lambda track: -track.time)[: max(_TRACKS_REMEMBERED, len(frame))]
    return [track.sightings for track in tracks]


def _matches(tracks: list[_Track], people: Floats, heights: Floats, now: float) -> dict[int, _Track]:
    """Pairs people with tracks, the nearest pair first."""
    if not tracks:
        return {}
    apart = np.linalg.norm(people[:, None] - np.array([track.pose for track in tracks]), axis=3)
    shared = np.isfinite(apart).sum(axis=2)
    sizes = np.maximum(heights[:, None], [track.height for track in tracks])
    distance = np.nansum(apart, axis=2) / np.maximum(shared, 1) / sizes
    unseen = now - np.array([track.time for track in tracks])
    is_near = (shared > 0) & (distance < np.minimum(_REACH + _REACH_A_SECOND * unseen, _FARTHEST))
    # A few stray joints may lie nearer to a track than the whole person does.
    is_whole = shared / np.maximum(shared.max(), 1)
    cost = distance + _LOST_COST * (np.minimum(unseen, 1) + 1 - is_whole)
    matches: dict[int, _Track] = {}
    taken = set()
    for person, track in np.argwhere(is_near)[np.argsort(cost[is_near], kind="stable")].tolist():
        if person not in matches and track not in taken:
            matches[person] = tracks[track]
            taken.add(track)
    return matches
