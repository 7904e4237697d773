"""Dance to a beat."""

from collections.abc import Iterable, Iterator

import numpy as np

from bonesmith.formats.roles import ARM, LEG, SIDES
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.frames import Frames
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure, span
from bonesmith.learn.exam.likeness import LIKENESS, likeness
from bonesmith.learn.exam.soundness import SOUNDNESS, soundness
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.wren import motion_spec, original, rig_spec, write_project

_STORY = """\
Wren is rigged. She faces right, and her right side (`_r`) is the near one.

Add a looping animation `dance`, of 8 beats at 100 beats a minute. Beat 0 is at t = 0, and beat 7 at 4.2 s.
She sinks into her knees on every beat, sways, and swings her arms. The music has one accent, on beat 6
(3.6 s): there, and not all the time, both her hands are above her shoulders.
"""
_BEATS, _BEAT, _ACCENT = 8, 0.6, 6
DURATION = Bar(
    "duration",
    "the animation's length",
    'make it 8 beats of 0.6 s, as "bpm": 100 and "duration": 8 do; the skipped lines are measured only then',
    4.8,
    4.8,
    " s",
)
DIP = Bar(
    "dip",
    "how far her trunk sinks to its low point near a beat, and rises again, on the shallowest beat",
    "key the hip down on every beat, and up between beats",
    1,
    10,
    "%",
)
TIMING = Bar(
    "timing",
    "how far that low point is from its beat, on the worst beat",
    "move the hip's lowest keys onto the beats",
    most=0.12,
    unit=" beats",
)
SWAY = Bar("sway", "how far her trunk travels from side to side", "key the hip's translatex", 2, 20, "%")
KNEES = Bar(
    "knees",
    "how much more a knee is bent on a beat than half a beat later, on the worst beat",
    "lower the hip on each beat, and let the legs' IK bend the knees",
    least=5,
    unit=" deg",
)
GROUNDED = Bar(
    "grounded",
    "how far her lowest sole is from the floor, on the worst beat",
    "move the hip rather than the root, so that the knees bend and a foot stays down",
    most=0.5,
    unit="%",
)
HANDS = Bar(
    "hands",
    "how far the quieter hand travels against the trunk, over beats 0 to 4",
    "swing both arms, from the shoulder and the elbow, before the accent too",
    least=10,
    unit="%",
)
ACCENT = Bar(
    "accent",
    "how far the middle of the lower hand is above its shoulder, on beat 6",
    "turn both upper arms further in their keys on beat 6; if that key or the one before has a `curve`, "
    'put "ease": "sine" in its place',
    least=3,
    unit="%",
)
CONTRAST = Bar(
    "contrast",
    "the share of the dance in which both hands are above the shoulders",
    "on the other beats, turn the upper arms less or bend the elbows less, so that a hand stays under its "
    "shoulder; start with beats 5 and 7",
    most=35,
    unit="%",
)
SEEN = Bar(
    "seen",
    "the share of either hand that nothing covers, on beat 6",
    "raise the hands clear of her head, such as one to each side; if one is behind it, turn that arm less",
    least=60,
    unit="%",
)
ELBOWS = Bar(
    "elbows",
    "each elbow's deepest bend, either way",
    "key that forearm's rotate so that the arm is neither a stick nor folded flat",
    25,
    150,
    " deg",
)
_EASY_ELBOW = (25 + 150) / 2  # degrees; the elbow further from the middle of the bar is the one reported


def _measure(figure: Figure) -> Iterator[Reading]:
    if not (yield from likeness(figure)):
        return
    clip = figure.clip("dance", loop=True)
    yield Reading(DURATION, clip.duration)
    if round(clip.duration, 2) == DURATION.most:
        frames = clip.played
        trunk = figure.percent(figure.middle("torso", frames))
        yield from _dips(trunk[:, 1], frames.times / _BEAT)
        yield Reading(SWAY, np.ptp(trunk[:, 0]))
        yield from _legs(figure, frames)
        yield from _arms(figure, frames)
    yield from soundness(figure, clip)


def _rows(frames: Frames, beats: Iterable[float]) -> list[int]:
    return [int(np.abs(frames.times - beat * _BEAT).argmin()) for beat in beats]


def _bend(figure: Figure, limb: str, bones: tuple[str, ...], side: str, frames: Frames) -> Floats:
    """[frame]: the middle joint's angle in degrees, anticlockwise from straight."""
    top, middle, end = (
        figure.follow(f"{limb}_{side}", original().joint(f"{bone}_{side}"), frames) @ np.array([1, 1j])
        for bone in bones
    )
    return np.asarray(np.angle((end - middle) * (middle - top).conj(), deg=True))


def _legs(figure: Figure, frames: Frames) -> Iterator[Reading]:
    on, off = _rows(frames, range(_BEATS)), _rows(frames, np.arange(_BEATS) + 0.5)
    bends = -np.array([_bend(figure, "leg", LEG, side, frames) for side in SIDES])
    gives = (bends[:, on] - bends[:, off]).max(axis=0)
    yield Reading(KNEES, gives.min(), f"beat {gives.argmin()}")
    boots = [f"boot_{side}" for side in SIDES]
    soles = np.min([figure.paint(boot, frames)[on, :, 1].min(axis=1) for boot in boots], axis=0)
    gaps = np.abs(soles - min(figure.paint(boot)[..., 1].min() for boot in boots))
    yield Reading(GROUNDED, float(figure.percent(gaps.max())), f"beat {gaps.argmax()}")


def _arms(figure: Figure, frames: Frames) -> Iterator[Reading]:
    trunk, (middle, accent) = figure.middle("torso", frames), _rows(frames, (4, _ACCENT))
    hands = {side: figure.middle(f"hand_{side}", frames) for side in SIDES}
    travel, side = min((span((hand - trunk)[: middle + 1]), side) for side, hand in hands.items())
    yield Reading(HANDS, float(figure.percent(travel)), f'"hand_{side}"')
    rises = {
        side: (hand - figure.follow(f"arm_{side}", original().joint(f"upper_arm_{side}"), frames))[:, 1]
        for side, hand in hands.items()
    }
    height, side = min((rise[accent], side) for side, rise in rises.items())
    yield Reading(ACCENT, float(figure.percent(height)), f'"hand_{side}"')
    yield Reading(CONTRAST, 100 * float(np.mean(np.minimum(*rises.values()) > 0)))
    share, side = min((figure.seen(f"hand_{side}", frames, accent), side) for side in SIDES)
    yield Reading(SEEN, share, f'"hand_{side}"')
    bends = {side: np.abs(_bend(figure, "arm", ARM, side, frames)).max() for side in SIDES}
    side = max(SIDES, key=lambda each: abs(bends[each] - _EASY_ELBOW))
    yield Reading(ELBOWS, bends[side], f'"forearm_{side}"')


def _dips(height: Floats, beats: Floats) -> Iterator[Reading]:
    """Each beat owns the half beat on either side of it, round the loop."""
    depths, offsets = [], []
    for beat in range(_BEATS):
        after = (beats - beat + _BEATS / 2) % _BEATS - _BEATS / 2
        own = np.abs(after) <= 0.5 + 1e-6
        after, heights = after[own], height[own]
        low = heights.argmin()
        sides = heights[after <= after[low]], heights[after >= after[low]]
        depths.append(min(each.max() for each in sides) - heights[low])
        offsets.append(after[low])
    beat = int(np.argmin(depths))
    yield Reading(DIP, depths[beat], f"beat {beat}")
    beat = int(np.abs(offsets).argmax())
    way = f"{'late' if offsets[beat] > 0 else 'early'} on beat {beat}"
    yield Reading(TIMING, abs(offsets[beat]), way if abs(offsets[beat]) > 1e-3 else "")


TASK = Task(
    name="dance",
    title="Dance to a beat",
    story=_STORY,
    animation="dance",
    loop=True,
    bars=(
        *LIKENESS,
        DURATION,
        DIP,
        TIMING,
        SWAY,
        KNEES,
        GROUNDED,
        HANDS,
        ACCENT,
        CONTRAST,
        SEEN,
        ELBOWS,
        *SOUNDNESS,
    ),
    traced=("hand_l", "hand_r", "torso"),
    # Each beat beside its off-beat: the groove, then the accent.
    moments=tuple((first + half / 2) / _BEATS for first in (0, _ACCENT - 1) for half in range(4)),
    beat=_BEAT,
    write_inputs=lambda folder: write_project(folder, rig_spec(), motion_spec()),
    measure=_measure,
)
