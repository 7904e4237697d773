"""Make her wave."""

from collections.abc import Iterator

import numpy as np

from bonesmith.geometry.arrays import Floats
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure, lengths
from bonesmith.learn.exam.likeness import LIKENESS, likeness
from bonesmith.learn.exam.soundness import SOUNDNESS, soundness
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.wren import motion_spec, original, rig_spec, write_project

_STORY = """\
Wren is rigged. She faces right, and her right side (`_r`) is the near one.

Add an animation `wave` that plays once. She sees a friend ahead, lifts her left hand, waves it with a grin,
and lets it down again. The hand is "up" while its middle is above her left shoulder.
"""
DURATION = Bar(
    "duration", "the animation's length", "change its `duration`, and its keys' times", 1.5, 4, " s"
)
RAISED = Bar(
    "raised",
    "how long the left hand is up",
    "turn upper_arm_l forward and bend forearm_l, until the hand is above the shoulder, and hold it there",
    least=0.8,
    unit=" s",
)
UPRIGHT = Bar(
    "upright",
    "the forearm's mean angle from straight up, while the hand is up",
    "bend the elbow so that the forearm points up; an arm held out sideways is no wave",
    most=40,
    unit=" deg",
)
ELBOW = Bar(
    "elbow",
    "the elbow's mean bend while the hand is up; negative is backward",
    "turn forearm_l anticlockwise (positive) against the upper arm",
    20,
    140,
    " deg",
)
STROKES = Bar(
    "strokes",
    "swings of the hand, to or fro, of at least 3% against the elbow, while it is up",
    "swing forearm_l to and fro more often, or wider",
    least=4,
)
SEEN = Bar(
    "seen",
    "the mean share of the hand that nothing covers while it is up",
    "hold the hand further forward, clear of the head",
    least=80,
    unit="%",
)
GRIN = Bar(
    "grin",
    "the share of the time with the hand up in which slot `mouth` shows `mouth_grin`",
    'add a track with "slot": "mouth" and "property": "attachment"',
    least=50,
    unit="%",
)
REST = Bar(
    "rest",
    "how far the left hand is from its setup place, on the first or the last frame",
    "start and end the arm's tracks at 0",
    most=3,
    unit="%",
)
FEET = Bar("feet", "how far either boot moves", "key neither the root nor the feet", most=1, unit="%")
_STROKE = 3.0  # percent of the figure's height
_LOOKS = 8  # frames in which the hand is looked for


def _measure(figure: Figure) -> Iterator[Reading]:
    if not (yield from likeness(figure)):
        return
    clip, wren = figure.clip("wave", loop=False), original()
    frames = clip.played
    shoulder, elbow = (
        figure.follow("arm_l", wren.joint(each), frames) for each in ("upper_arm_l", "forearm_l")
    )
    hand = figure.middle("hand_l", frames)
    rise = figure.percent(hand[:, 1] - shoulder[:, 1])
    up = np.flatnonzero(rise > 0)
    yield Reading(DURATION, clip.duration)
    yield Reading(RAISED, len(up) / clip.fps, f"at its highest, {rise.max():+.1f}% from the shoulder")
    if len(up):
        upper, lower = (
            (end - start)[up] @ np.array([1, 1j]) for start, end in ((shoulder, elbow), (elbow, hand))
        )
        yield Reading(UPRIGHT, np.abs(np.angle(lower / 1j, deg=True)).mean())
        yield Reading(ELBOW, np.angle(lower * upper.conj(), deg=True).mean())
        runs = np.split(up, np.flatnonzero(np.diff(up) > 1) + 1)
        yield Reading(STROKES, max(strokes(figure.percent(hand - elbow)[run, 0], _STROKE) for run in runs))
        looks = up[np.linspace(0, len(up) - 1, _LOOKS).astype(int)].tolist()
        yield Reading(SEEN, float(np.mean([figure.seen("hand_l", frames, row) for row in looks])))
        names = [each.name for each in figure.model.attachments]
        mouths = frames.attachments[up, figure.slots["mouth"]]
        yield Reading(GRIN, 100 * np.mean([each >= 0 and names[each] == "mouth_grin" for each in mouths]))
    first, last = figure.percent(lengths(hand[[0, -1]] - figure.middle("hand_l")))
    yield Reading(REST, max(first, last), "on the first frame" if first > last else "on the last frame")
    moves = [
        lengths(figure.paint(boot, frames) - figure.paint(boot)).mean(axis=1) for boot in ("boot_l", "boot_r")
    ]
    yield Reading(FEET, float(figure.percent(np.max(moves))))
    yield from soundness(figure, clip)


def strokes(values: Floats, least: float) -> int:
    """How many times the values travel `least` or more, each time the other way from the last."""
    count, heading = 0, 0
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
        if heading <= 0 and value - low >= least:
            count, heading, high = count + 1, 1, value
        elif heading >= 0 and high - value >= least:
            count, heading, low = count + 1, -1, value
    return count


TASK = Task(
    name="wave",
    title="Make her wave",
    story=_STORY,
    animation="wave",
    loop=False,
    bars=(*LIKENESS, DURATION, RAISED, UPRIGHT, ELBOW, STROKES, SEEN, GRIN, REST, FEET, *SOUNDNESS),
    traced=("hand_l",),
    write_inputs=lambda folder: write_project(folder, rig_spec(), motion_spec()),
    measure=_measure,
)
