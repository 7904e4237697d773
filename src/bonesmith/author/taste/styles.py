"""Variations of a motion that a person can name: longer steps, straighter knees, more lean."""

import dataclasses
import hashlib

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.kinds import ROLE_LIMITS
from bonesmith.author.sprite.posing import LEGS, Poser
from bonesmith.formats.sprites.motion import ANGLE, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import Role
from bonesmith.formats.sprites.pref_file import Style

AMOUNT = 0.45
WORDS = {
    "amp": ("shorter steps", "longer steps"),
    "knee": ("straighter knees", "more bent knees"),
    "lag": ("arms ahead of the legs", "arms trailing the legs"),
    "arms": ("less arm swing", "more arm swing"),
    "bob": ("less bounce", "more bounce"),
    "lean": ("leaning back", "leaning forward"),
}

_THIGHS = [Role.LEG_BACK, Role.LEG_FRONT]
_SHINS = [Role.LEG_BACK_LOWER, Role.LEG_FRONT_LOWER]
_ARMS = [Role.ARM_BACK, Role.ARM_FRONT, Role.ARM_BACK_LOWER, Role.ARM_FRONT_LOWER]
# What an amount of 1 adds, on the axes where a base may have nothing to scale.
_LAG_CYCLES = 0.33
_LEAN = 0.25 * UNIT
_BOB = 0.08 * UNIT
# Arms are thin, and swing mostly over the torso: they need a larger change than legs to be seen.
_ARM_GAIN = 1.6

Table = NDArray[np.float64]


def restyle(motion: Motion, style: Style, amount: float = AMOUNT) -> Motion:
    """`motion` with each axis moved by its level times `amount`, and every joint within its limits.

    It only adds, multiplies and divides, so that a recorded style gives the same table on any machine.
    """
    amp, knee, lag, arms, bob, lean = (level * amount for level in style)
    roles = motion.roles.astype(np.float64)
    angles = roles[:, :, ANGLE]
    angles[:, _THIGHS] = _swung(angles[:, _THIGHS], amp, motion.loop)
    angles[:, _SHINS] *= 1 + knee
    angles[:, _ARMS] = _swung(angles[:, _ARMS], max(arms * _ARM_GAIN, -1), motion.loop)
    roles[:, _ARMS] = _delayed(roles[:, _ARMS], lag * _LAG_CYCLES * motion.frames, motion.loop)
    roles[:, Role.CARRIED, DY] = _bounced(roles[:, Role.CARRIED, DY], bob, motion.loop)
    angles[:, Role.TORSO] += lean * _LEAN
    angles[:, Role.HEAD] -= lean * _LEAN  # The face stays level, and so is not resampled.
    for role, (least, most) in ROLE_LIMITS.items():
        angles[:, role] = angles[:, role].clip(least, most)
    return Motion(motion.name, np.rint(roles).astype(np.int32), motion.whole, motion.fps, motion.loop)


def styled(poser: Poser, motion: Motion, style: Style, amount: float = AMOUNT) -> Motion:
    """`restyle`, with this figure's feet kept as near the ground as `motion` has them.

    A longer step lifts both feet. Left so, a person would vote against the floating, not the step.
    """
    level = restyle(motion, style._replace(bob=0), amount)
    if (style.amp or style.knee) and not motion.whole[:, ANGLE].any():
        before, after = poser.clearance(motion, LEGS), poser.clearance(level, LEGS)
        if before is not None and after is not None:
            roles = level.roles.copy()
            roles[:, Role.CARRIED, DY] += poser.offset(after - before)
            level = dataclasses.replace(level, roles=roles)
    bounced = restyle(level, Style(bob=style.bob), amount)
    if style.bob < 0:
        # Flattening lifts the widest stance off the ground, so it stops at its share, or at one pixel.
        drop = level.roles[:, Role.CARRIED, DY]
        most = max(round(amount * int(np.ptp(drop))), UNIT // poser.height)
        bounced.roles[:, Role.CARRIED, DY] = np.maximum(bounced.roles[:, Role.CARRIED, DY], drop - most)
    return bounced


def table_checksum(motion: Motion) -> str:
    data = b"".join(table.astype("<i4").tobytes() for table in (motion.roles, motion.whole))
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def described(style: Style) -> str:
    words = [WORDS[axis][level > 0] for axis, level in style._asdict().items() if level]
    return ", ".join(words) or "unchanged"


def _swung(angles: Table, more: float, loop: bool) -> Table:
    """A cycle swings about its middle. A transition keeps the pose that it starts from."""
    centre: Table = angles.mean(axis=0) if loop else angles[0]
    return centre + (angles - centre) * (1 + more)


def _delayed(table: Table, frames: float, loop: bool) -> Table:
    count = len(table)
    times = np.arange(count) - frames
    if not loop:
        # A transition must still start and arrive, so the delay fades towards both ends.
        phase = np.arange(count) / max(count - 1, 1)
        times = (np.arange(count) - frames * 4 * phase * (1 - phase)).clip(0, count - 1)
    before = np.floor(times).astype(int)
    share = (times - before)[:, None, None]
    return np.asarray(table[before % count] * (1 - share) + table[(before + 1) % count] * share)


def _bounced(drop: Table, more: float, loop: bool) -> Table:
    """Either way a cycle's frames only rise, so that no foot sinks: more lifts the top, less the bottom."""
    rest = float((drop.max() if more > 0 else drop.min()) if loop else drop[0])
    height = float(np.ptp(drop))
    # A share of a one-pixel bob would not show, so the change is at least a share of `_BOB`.
    gain = max(more * max(1.0, _BOB / height), -1) if height else 0
    return rest + (drop - rest) * (1 + gain)
