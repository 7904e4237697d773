"""Paths and tints as the tracks of a motion spec."""

import math

import numpy as np

from bonesmith.author.fit.keying.channels import Channel
from bonesmith.author.fit.keying.marks import Marks, sizes
from bonesmith.author.fit.keying.paths import Paths, Timing
from bonesmith.author.trial import Json
from bonesmith.engine.layout import BLOCK
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats
from bonesmith.geometry.fitting import Curve, eased_curve, fit_curve

# The share of the tolerance that the channels which move a patch may take at first: together, and each.
_SHARE, _OWN_SHARE = 1.0, 0.45
# How often, and by how much, the channels that put a patch over the tolerance are held closer.
_TRIES, _CLOSER = 6, 0.6
# A hidden part may stray this many times further than a seen one.
_HIDDEN_SLACK = 8.0
# Rounding a value may move a patch by this share of the tolerance.
_ROUNDING = 0.02
# A tint may stray this far for each pixel of tolerance, within these bounds. Files hold 255ths.
_TINT, _TINT_BOUNDS = 0.05, (0.005, 0.15)
_TINT_DECIMALS = 3
# In a second. The fastest part moves no visible distance in one.
_TICKS = 1_000_000


def written(seconds: float) -> float:
    """Never later than the frame, so that a stepped key shows in it."""
    return math.floor(round(seconds * _TICKS, 3)) / _TICKS


def pose_tracks(model: Model, marks: Marks, paths: Paths, timing: Timing, tolerance: float) -> list[Json]:
    """Keys that keep every seen patch within `tolerance` pixels of where `paths` put it.

    A track that names a `constraint` belongs among an animation's `ik`.
    """
    if not paths.channels:
        return []
    channels, units = (
        np.array([each.at for each in paths.channels]),
        np.array([each.unit for each in paths.channels]),
    )
    count, setup = len(timing.times), np.asarray(model.setup)[channels]
    trust = marks.trust[:count]
    moves = (paths.values[:, channels] - setup) / units
    places, slopes = zip(*(marks.slopes(paths.values[at], at, channels) for at in range(count)), strict=True)
    # [frame, channel, patch]: pixels for each unit of a key.
    reach = np.array([sizes(each) for each in slopes]) * trust[:, None] * np.abs(units)[:, None]
    most = reach.max(axis=(0, 2)) + np.finfo(float).eps
    slack = tolerance * _shares(reach, most)
    tracks, curves, played = _grouped(paths.channels), {}, moves.copy()
    is_due, values = np.ones(len(channels), bool), paths.values.copy()
    for _ in range(_TRIES):
        for index, columns in enumerate(tracks):
            if is_due[columns].any():
                turns = paths.turns[channels[columns]]
                curves[index] = _curve(moves[:, columns], slack[:, columns], timing, turns)
                played[:, columns] = _played(curves[index], timing.times)
        values[:, channels] = setup + played * units
        is_over = sizes(marks.places(values) - places) * trust > tolerance
        blame = np.abs(played - moves)[..., None] * reach * is_over[:, None]
        is_guilty = (blame > blame.max(axis=1, keepdims=True) / 2).any(axis=2)
        if not (is_due := is_guilty.any(axis=0)).any():
            break
        slack = np.where(is_guilty, _CLOSER * np.minimum(slack, np.abs(played - moves)), slack)
    decimals = np.maximum(np.ceil(np.log10(most / (2 * _ROUNDING * tolerance))), 1).astype(int)
    return [
        _track(model, [paths.channels[each] for each in columns], curves[index], int(decimals[columns].max()))
        for index, columns in enumerate(tracks)
        if curves[index].points.any()
    ]


def tint_tracks(model: Model, tints: Floats, trust: Floats, timing: Timing, tolerance: float) -> list[Json]:
    """`tints` is [frame, slot, RGBA], and `trust` is [frame, slot]."""
    setups = np.reshape(model.setup, (-1, BLOCK))[len(model.bones) :, :4]
    allowed, tracks = float(np.clip(_TINT * tolerance, *_TINT_BOUNDS)), []
    for slot, setup in enumerate(setups[: len(model.slots)]):
        for name, columns in (("rgb", slice(3)), ("alpha", slice(3, 4))):
            # The colour of what has faded away is anyone's guess.
            weights = trust[:, slot] * (tints[:, slot, 3] if name == "rgb" else 1)
            moves = tints[:, slot, columns] - setup[columns]
            if (np.abs(moves) * weights[:, None]).max() <= 2 * allowed:
                continue
            times, seen = timing.times, weights > 0
            moves = np.column_stack([np.interp(times, times[seen], each[seen]) for each in moves.T])
            slack = allowed / np.maximum(weights, 1 / _HIDDEN_SLACK)[:, None] * np.ones_like(moves)
            curve = _curve(moves, slack, timing, np.zeros(moves.shape[1]))
            curve = Curve(curve.times, np.clip(curve.points + setup[columns], 0, 1))
            keys = _keys(curve, _TINT_DECIMALS, 0.0)
            tracks.append({"slot": model.slots[slot].name, "property": name, "keys": keys})
    return tracks


def _shares(reach: Floats, most: Floats) -> Floats:
    """[frame, channel]: how far each may stray for a pixel of tolerance.

    Errors add up along a limb as squares do, so channels that crowd on one patch get less.
    """
    crowds = np.sqrt(((reach / most[:, None]) ** 2).sum(axis=1, keepdims=True))
    strictness = (reach * np.maximum(crowds / _SHARE, 1 / _OWN_SHARE)).max(axis=2)
    shares: Floats = 1 / np.maximum(strictness, most / (_OWN_SHARE * _HIDDEN_SLACK))
    return shares


def _grouped(channels: list[Channel]) -> list[list[int]]:
    """Indices of the channels of each track. A pair of axes shares its keys, as in an editor."""
    groups: dict[tuple[str, str, str], list[int]] = {}
    for column, each in enumerate(channels):
        groups.setdefault((each.kind, each.name, each.property), []).append(column)
    return list(groups.values())


def _track(model: Model, axes: list[Channel], curve: Curve, decimals: int) -> Json:
    first = axes[0]
    if first.kind != "ik":
        name = first.property + (first.axis if len(axes) == 1 else "")
        keys = _keys(curve, decimals, np.array([each.base for each in axes]))
        return {first.kind: first.name, "property": name, "keys": keys}
    # Its mix comes just before its softness, both among the values and in a curve.
    points = np.column_stack([np.zeros(len(curve.points)), np.maximum(curve.points[:, 0], -first.base)])
    keys = _keys(Curve(curve.times, points), decimals, np.array([model.setup[first.at - 1], first.base]))
    for key in keys:
        key["mix"], key["softness"] = key.pop("v")
    return {"constraint": first.name, "keys": keys}


def _curve(moves: Floats, slack: Floats, timing: Timing, turns: Floats) -> Curve:
    times, is_closed = timing.times, timing.period is not None
    level = (moves / slack**2).sum(axis=0) / (1 / slack**2).sum(axis=0)
    if not turns.any() and (np.abs(moves - level) <= slack).all():
        return Curve(np.zeros(1), level[None] * (np.abs(moves) > slack).any(axis=0))
    if timing.period is not None:
        times = np.append(times, timing.period)
        moves, slack = np.vstack([moves, moves[0] + turns]), np.vstack([slack, slack[0]])
    if timing.is_sampled:
        return fit_curve(times, moves, slack, closed=is_closed)
    moves = moves.copy()
    for frame in range(1, len(moves) - is_closed):
        # What two poses share is held between them.
        is_held = np.abs(moves[frame] - moves[frame - 1]) <= slack[frame] / 2
        moves[frame, is_held] = moves[frame - 1, is_held]
    return eased_curve(times, moves, closed=is_closed)


def _played(curve: Curve, times: Floats) -> Floats:
    return curve.at(times) if len(curve.times) > 1 else curve.points


def _keys(curve: Curve, decimals: int, base: Floats | float) -> list[Json]:
    """`base` is added to every value. Before its first key a track would show the setup pose."""
    exact = curve.points + base
    points = exact.round(decimals) + 0.0
    keys: list[Json] = [
        {"t": written(time), "v": point.tolist()}
        for time, point in zip(curve.times, points[::3], strict=True)
    ]
    for index, key in enumerate(keys[:-1]):
        if np.abs(np.diff(exact[3 * index : 3 * index + 4], 2, axis=0)).max() > 10.0**-decimals:
            start, stop = curve.times[index : index + 2]
            early, late = written((2 * start + stop) / 3), written((start + 2 * stop) / 3)
            handles = points[3 * index + 1 : 3 * index + 3].T.tolist()
            key["curve"] = [number for one, two in handles for number in (early, one, late, two)]
    return [{"t": 0.0, "v": keys[0]["v"]}] * (keys[0]["t"] > 0) + keys
