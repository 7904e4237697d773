"""The bones' values over a whole shot, solved again so that few of them move, and those smoothly.

Stances put the visible art in the right place, but many values do that. This keeps the marks on their
targets by Gauss-Newton, under priors that are reweighted as it goes, so that each comes to count the
channels that move, sit off the setup pose or shake, whatever the amount.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from bonesmith.author.fit.keying.channels import Channel, candidates
from bonesmith.author.fit.keying.marks import MARKS, Marks, sizes
from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, Step
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats, Indices, Mask

TURN = 360.0
# A channel is kept if holding it still would cost about twice this share of the tolerance.
_WORTH = 0.08
# Pixels of noise in a tracked frame, which smoothing may take out.
_NOISE = 0.03
# In the first round a wild guess pays this much more for roughness. The later priors, being lenient to
# what is large, would leave it. It is wild if it takes a bone this many pixels from its usual place.
_CALMING, _LEAP = 1e-3, 5.0
# How much a hidden part minds speed, beside acceleration. Without it, one would coast away for ever.
_DRAG = 0.1
# In each round the priors count channels up to this size, in tolerances, by their size instead. Starting
# wide lets a parent take over what its children share before any channel is given up.
_SOFTNESS = (30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.01, 0.01)
# Rounds are taken again, this many times in all, while a wild guess is still being walked back.
_SPARE_STEPS = 20
# In tolerances: a channel that moves less than this has been given up.
_IDLE = 0.03
# A channel is a guess in a frame where it moves what is seen by less than this share of its most.
_GLIMPSED = 0.1
# A reach of more times the usual one is a freak, as at a locked knee, and must not make the rest guesses.
_FREAK = 3.0
# Pixels a unit below which a value moves nothing, and its slope is rounding.
_INERT = 1e-5
# Stiffnesses, where a seen patch gives 1. The first must be below any prior's, or it would hold them back.
_DAMPING, _MENDING = 1e-7, 1e-3
_HALVINGS, _MENDS, _STEP_ACCURACY, _MOST_ITERATIONS = 6, 4, 1e-6, 150


class Timing(NamedTuple):
    """The frames' `times`, and the later one at which the first comes round again, if any."""

    times: Floats
    period: float | None
    is_sampled: bool


class Paths(NamedTuple):
    """`values` is [frame, value]. Of its columns, only `channels` differ from the setup pose.

    `turns` is what each value gains over a loop: whole turns of an angle.
    """

    values: Floats
    channels: list[Channel]
    turns: Floats


class _Priors(NamedTuple):
    """For each channel, the weights of its motion, its distance from setup and its roughness."""

    motion: Floats
    offset: Floats
    shake: Floats


def solve_paths(model: Model, marks: Marks, timing: Timing, tolerance: float) -> Paths:
    """`tolerance` is in pixels."""
    solver = _Solver(model, marks, timing, tolerance)
    spare = _SPARE_STEPS
    for softness in _SOFTNESS:
        while len(solver.channels) and solver.improve(softness * tolerance) and spare:
            spare -= 1
    solver.settle()
    channels = [solver.keyable[at] for at in solver.channels.tolist()]
    return Paths(solver.values(solver.moves), channels, solver.turns)


class _Solver:
    """`moves` is [frame, channel]: each value less its setup and its share of `turns`, in pixels."""

    def __init__(self, model: Model, marks: Marks, timing: Timing, tolerance: float) -> None:
        self._marks, self._tolerance, self._count = marks, tolerance, len(timing.times)
        self._weights = marks.trust[: self._count]
        self._roughness = _roughness(timing)
        setup, start = np.array(model.setup), marks.values[: self._count].copy()
        self.keyable = {each.at: each for each in candidates(model, start)}
        channels = np.array(list(self.keyable), np.intp)
        reach = np.array([self._reach(start[frame], frame, channels) for frame in range(self._count)])
        is_live = reach.max(axis=0) > _INERT
        self.channels, reach, self.turns = channels[is_live], reach[:, is_live], np.zeros(len(setup))
        for at, sway in zip(self.channels.tolist(), reach.T, strict=True):
            rest = setup[at] if self.keyable[at].property == "rotate" else None
            start[:, at], self.turns[at] = _joined(start[:, at], sway, rest, timing)
        self._rest = setup + np.outer(timing.times / (timing.period or 1), self.turns)
        # The way that a limb bends is switched, and not solved for.
        first = BLOCK * (len(model.bones) + len(model.slots)) + CONSTRAINT_FIELDS["ik"].index("bend")
        bends = [first + BLOCK * at for at, each in enumerate(model.constraints) if each.kind == Step.IK]
        self._rest[:, bends] = start[:, bends]
        self._units = reach.max(axis=0)
        self.moves = (start - self._rest)[:, self.channels] * self._units
        self._prices = np.array([self.keyable[at].price for at in self.channels.tolist()])
        self._is_wild = self._wild(model)
        self._slopes = self._curvature = np.empty((self._count, len(self.channels), 0))

    def values(self, moves: Floats) -> Floats:
        values: Floats = self._rest.copy()
        values[:, self.channels] += moves / self._units
        return values

    def improve(self, softness: float) -> bool:
        """One step, under priors weighted for the present moves. True if there is still far to go."""
        self._linearise()
        priors, misses = self._priors(softness), self._misses(self.moves)
        downhill = -(self._slopes @ misses[..., None])[..., 0] - self._pull(priors, self.moves)
        step, cost = self._step(priors, downhill), self._cost(priors, self.moves)
        menders = np.linalg.inv(self._curvature + _MENDING * np.eye(len(self.channels)))
        is_far = False
        for halvings in range(_HALVINGS):
            moves, expected = self.moves + step, misses + (step[:, None] @ self._slopes)[:, 0]
            # Handing a turn from one bone to another follows an arc, which a straight step leaves.
            for _ in range(_MENDS):
                moves -= (menders @ (self._slopes @ (self._misses(moves) - expected)[..., None]))[..., 0]
            if self._cost(priors, moves) < cost:
                self.moves, is_far = (
                    moves,
                    halvings > 0 or np.abs(step[:, self._is_wild]).max(initial=0) > _LEAP,
                )
                break
            step /= 2
        self._drop_idle()
        return bool(is_far and np.abs(step).max() > softness / 10)

    def settle(self) -> None:
        """Makes exact what the priors have all but done."""
        is_still = np.ptp(self.moves, axis=0) < _IDLE * self._tolerance
        self.moves[:, is_still] = self.moves[:, is_still].mean(axis=0)
        self._drop_idle()

    def _reach(self, values: Floats, frame: int, channels: Indices) -> Floats:
        """Pixels a unit, for the seen patch that each channel moves most."""
        slopes = self._marks.slopes(values, frame, channels)[1]
        reach: Floats = (sizes(slopes) * self._weights[frame]).max(axis=1, initial=0)
        return reach

    def _wild(self, model: Model) -> Mask:
        """[channel]: those of bones that leap from their joints in a frame where their art is unseen."""
        bones, owners = self.channels // BLOCK, np.array([model.slots[at].bone for at in self._marks.slots])
        is_unseen = self._weights @ (owners[:, None] == np.arange(len(model.bones))) == 0
        is_unseen &= ~is_unseen.all(axis=0)
        is_slide = np.array([self.keyable[at].property == "translate" for at in self.channels.tolist()], bool)
        leaps = np.abs(self.moves - np.median(self.moves, axis=0))[:, is_slide] > _LEAP
        return np.isin(bones, bones[is_slide][(leaps & is_unseen[:, bones[is_slide]]).any(axis=0)])

    def _drop_idle(self) -> None:
        kept = np.abs(self.moves).max(axis=0) >= _IDLE * self._tolerance
        kept |= self.turns[self.channels] != 0
        self.channels, self.moves = self.channels[kept], self.moves[:, kept]
        self._units, self._prices, self._is_wild = self._units[kept], self._prices[kept], self._is_wild[kept]

    def _linearise(self) -> None:
        rows = []
        for frame, values in enumerate(self.values(self.moves)):
            slopes = self._marks.slopes(values, frame, self.channels)[1]
            slopes *= self._weights[frame, :, None, None] / np.sqrt(MARKS)
            rows.append(slopes.reshape(len(slopes), 2 * MARKS * slopes.shape[1]) / self._units[:, None])
        self._slopes = np.array(rows)
        self._curvature = self._slopes @ self._slopes.transpose(0, 2, 1)

    def _misses(self, moves: Floats) -> Floats:
        gaps = self._marks.places(self.values(moves)) - self._marks.targets[: self._count]
        misses: Floats = gaps * self._weights[..., None, None] / np.sqrt(MARKS)
        return misses.reshape(self._count, -1)

    def _priors(self, softness: float) -> _Priors:
        mean = self.moves.mean(axis=0)
        squares = (self.moves - mean) ** 2
        # A twitch in a long shot counts for as much as in a short one.
        motion = np.sqrt(np.maximum(squares.mean(axis=0), squares.max(axis=0, initial=0) / 4))
        shake = (self.moves * (self._roughness @ self.moves)).mean(axis=0)
        worth, floor = self._prices * (_WORTH * self._tolerance) ** 2, _IDLE * self._tolerance / 10

        def counted(size: Floats) -> Floats:
            weights: Floats = worth / ((size + floor) * (size + softness))
            return weights

        # A channel that is keyed anyway may sit anywhere.
        offset = counted(np.abs(mean) + 2 * motion) / 2
        calming = _CALMING * self._is_wild * (softness >= _SOFTNESS[0] * self._tolerance)
        return _Priors(counted(motion), offset, calming + _NOISE**2 / (shake + (2 * _NOISE) ** 2))

    def _pull(self, priors: _Priors, moves: Floats) -> Floats:
        mean = moves.mean(axis=0)
        pull: Floats = priors.motion * (moves - mean) + priors.offset * mean
        return pull + priors.shake * (self._roughness @ moves)

    def _cost(self, priors: _Priors, moves: Floats) -> float:
        # A step from badly tracked poses can be wild. It then costs infinity, and is not taken.
        with np.errstate(over="ignore"):
            return float((self._misses(moves) ** 2).sum() + (moves * self._pull(priors, moves)).sum())

    def _step(self, priors: _Priors, downhill: Floats) -> Floats:
        """By conjugate gradients, helped by solving each frame alone and all the frames as one."""
        shape, unit = downhill.shape, np.eye(downhill.shape[1])
        alone = priors.motion + np.outer(self._roughness.diagonal(), priors.shake) + _DAMPING
        inverses = np.linalg.inv(self._curvature + alone[..., None] * unit)
        shared = np.linalg.inv(self._curvature.mean(axis=0) + (priors.offset + _DAMPING) * unit)

        def stiffness(flat: Floats) -> Floats:
            moves = flat.reshape(shape)
            force = (self._curvature @ moves[..., None])[..., 0] + self._pull(priors, moves)
            return np.ravel(force + _DAMPING * moves)

        def guess(flat: Floats) -> Floats:
            force = flat.reshape(shape)
            return np.ravel((inverses @ force[..., None])[..., 0] + shared @ force.mean(axis=0))

        system, helper = (
            LinearOperator((downhill.size,) * 2, each, dtype=float) for each in (stiffness, guess)
        )
        step: Floats = cg(system, downhill.ravel(), M=helper, rtol=_STEP_ACCURACY, maxiter=_MOST_ITERATIONS)[
            0
        ]
        return step.reshape(shape)


def _joined(path: Floats, reach: Floats, rest: float | None, timing: Timing) -> tuple[Floats, float]:
    """A channel without the guesses made while it moved nothing seen, and what it gains over a loop.

    An angle has a `rest`, its setup value: it is unwrapped, and kept within half a turn of that.
    """
    is_seen = reach > _GLIMPSED * min(reach.max(), _FREAK * np.median(reach[reach > _INERT]))
    seen, turns = path[is_seen], 0.0
    if rest is not None:
        seen = np.unwrap(seen, period=TURN)
        turns = TURN * round((seen[-1] - seen[0]) / TURN) if timing.period else 0.0
        seen -= TURN * round(((seen[0] if np.ptp(seen) > TURN / 2 else seen.mean()) - rest) / TURN)
    drift = turns * timing.times / (timing.period or 1)
    filled = np.interp(timing.times, timing.times[is_seen], seen - drift[is_seen], period=timing.period)
    return filled + drift, turns


def _roughness(timing: Timing) -> Floats:
    """[frame, frame]: the quadratic form that sums a path's squared accelerations, and a little speed."""
    count = len(timing.times)
    if count < 2 or not timing.is_sampled:
        return np.zeros((count, count))
    ends = np.append(timing.times, timing.period) if timing.period else timing.times
    steps = np.diff(ends) / np.median(np.diff(ends))
    speeds = np.diff(np.eye(count)[np.arange(len(ends)) % count], axis=0) / steps[:, None]
    changes = speeds - np.roll(speeds, 1, axis=0) if timing.period else np.diff(speeds, axis=0)
    roughness: Floats = changes.T @ changes + _DRAG * speeds.T @ speeds
    return roughness
