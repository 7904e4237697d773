"""The clock, queue, masks, pins and saved state of the tracks driver."""

import contextlib
import math
import random
from itertools import pairwise

import pytest

from bonesmith.base import limits
from bonesmith.base.findings import Refused
from bonesmith.engine.live.kernels._tracks import Tracks
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from support.models import poser_of
from support.random_skeleton import write_random_skeleton
from support.staging import Stage

SLIDE, LEFT, RIGHT, BOTH = range(4)
DONE = -1


def held(**xs):
    return {"bones": {bone: {"translatex": [{"value": x}]} for bone, x in xs.items()}}


def box(size):
    return {"type": "boundingbox", "vertexCount": 3, "vertices": [0, 0, size, 0, 0, size]}


ANIMATIONS = {
    "slide": {
        "bones": {"a": {"translatex": [{"value": 0}, {"time": 1, "value": 100}]}},
        "events": [{"name": "tick"}, {"time": 0.5, "name": "tick"}],
    },
    "left": held(a=-100),
    "right": held(a=100),
    "both": held(a=10, b=20)
    | {
        "slots": {"hand": {"attachment": [{"name": "open"}]}},
        "ik": {"reach": [{"mix": 0}]},
        "drawOrder": [{"offsets": [{"slot": "hand", "offset": 1}]}],
    },
}


def staged(count=4):
    return Stage(
        poser_of(
            bones=[{"name": "root"}, *({"name": name, "parent": "root"} for name in "abc")],
            slots=[{"name": "hand", "bone": "b", "attachment": "fist"}, {"name": "hat", "bone": "a"}],
            constraints=[{"type": "ik", "name": "reach", "bones": ["c"], "target": "a"}],
            skins=[{"name": "default", "attachments": {"hand": {"fist": box(1), "open": box(2)}}}],
            events={"tick": {}},
            animations=dict(list(ANIMATIONS.items())[:count]),
        )
    )


@pytest.fixture
def stage():
    return staged()


def x_of(stage, bone=1):
    return stage.poses.bone(0, bone)[4]


def hand(stage):
    shown = stage.poses.attachments[0]
    return stage.model.attachments[shown].name if shown >= 0 else None


def fired(stage, seconds):
    return [event for _, _, event in stage.advance(seconds)]


def roles(stage):
    return [(animation, role) for _, animation, role, _ in stage.tracks.clips()]


def test_a_step_of_zero_shows_the_first_frame_and_then_changes_nothing(stage):
    stage.tracks.play(0, SLIDE, loop=True)
    assert fired(stage, 0) == [0]
    stage.tracks.play(0, RIGHT, mix=1)
    stage.advance(0.25)
    before = stage.frame()
    assert [fired(stage, 0) for _ in range(3)] == [[]] * 3
    assert stage.frame() == before


def test_a_loop_stepped_by_its_length_completes_once_a_cycle(stage):
    stage.tracks.play(0, SLIDE, loop=True)
    stage.advance(0.25)
    assert [fired(stage, 1) for _ in range(50)] == [[DONE]] * 50
    assert x_of(stage) == 25


@pytest.mark.parametrize("loops", [1, 17, 1e6])
def test_whole_loops_in_a_step_add_one_completion_and_keep_the_phase(stage, loops):
    stage.tracks.play(0, SLIDE, loop=True)
    stage.advance(0.25)
    assert fired(stage, loops + 0.5) == [1, DONE]
    assert x_of(stage) == 75
    assert fired(stage, loops + 0.5) == [DONE, 0]
    assert x_of(stage) == 25


def test_a_loop_goes_on_after_an_absurd_step(stage):
    stage.tracks.play(0, SLIDE, loop=True, speed=2)
    stage.advance(1.7e308)
    stage.advance(0.125)
    assert x_of(stage) == 25


def test_an_animation_that_does_not_loop_completes_once_and_holds(stage):
    stage.tracks.play(0, SLIDE)
    assert stage.tracks.current(0) == (SLIDE, False)
    assert [fired(stage, 17), fired(stage, 1)] == [[0, 1, DONE], []]
    assert (stage.tracks.current(0), roles(stage), x_of(stage)) == ((SLIDE, True), [(SLIDE, "finished")], 100)


@pytest.mark.parametrize(("loop", "later"), [(False, []), (True, [DONE])])
def test_an_animation_of_no_length_is_a_pose(stage, loop, later):
    stage.tracks.play(0, LEFT, loop=loop)
    assert [fired(stage, 0.1), fired(stage, 0.1)] == [[DONE], later]
    assert (x_of(stage), stage.tracks.current(0)) == (-100, (LEFT, not loop))


def test_events_are_drained_once(stage):
    stage.tracks.play(3, SLIDE)
    assert stage.advance(0.6) == [(3, SLIDE, 0), (3, SLIDE, 1)]
    assert stage.tracks.drain() == []


def test_a_crossfade_does_not_dip_towards_setup(stage):
    stage.tracks.play(0, RIGHT)
    stage.advance(0)
    stage.tracks.play(0, BOTH, mix=1)
    stage.advance(0.5)
    assert (x_of(stage), x_of(stage, 2)) == (55, 10)
    assert roles(stage) == [(RIGHT, "leaving"), (BOTH, "finished")]


def test_stopping_fades_to_setup_and_frees_the_track(stage):
    stage.tracks.play(0, RIGHT)
    stage.advance(0)
    stage.tracks.stop(0, 1)
    stage.advance(0.75)
    assert (x_of(stage), stage.tracks.current(0), stage.tracks.in_use(0)) == (25, None, True)
    for _ in range(3):
        stage.advance(0.5)
    assert (x_of(stage), stage.tracks.in_use(0)) == (0, False)


def test_playing_on_every_frame_of_a_long_fade_keeps_the_chain_short_and_the_pose_smooth(stage):
    stage.tracks.play(0, LEFT)
    stage.advance(0)
    xs = [x_of(stage)]
    for _ in range(600):
        stage.tracks.play(0, RIGHT, mix=5)
        stage.advance(1 / 60)
        xs.append(x_of(stage))
        assert len(stage.tracks.clips()) <= 32
    assert all(-1e-9 <= after - before < 8 for before, after in pairwise(xs))
    assert xs[-1] == pytest.approx(100)


def test_unqueueing_gives_the_turn_to_the_next(stage):
    stage.tracks.play(0, SLIDE)
    stage.tracks.queue(0, LEFT)
    stage.tracks.queue(0, BOTH)
    stage.tracks.unqueue(LEFT)
    stage.tracks.unqueue(SLIDE)
    assert (roles(stage), stage.tracks.last(0)) == ([(SLIDE, "playing"), (BOTH, "waiting")], BOTH)
    xs = [(stage.advance(0.5), x_of(stage))[1] for _ in range(3)]
    assert xs == [50, 100, 10]


def test_a_delay_on_an_empty_track_is_seconds_to_wait(stage):
    stage.tracks.queue(0, LEFT, delay=1)
    stage.tracks.queue(0, SLIDE)
    stage.tracks.unqueue(LEFT)
    stage.advance(0.75)
    assert (roles(stage), stage.tracks.current(0), x_of(stage)) == ([(SLIDE, "waiting")], None, 0)
    stage.advance(0.75)
    assert x_of(stage) == 50


def test_a_queue_has_a_limit(stage):
    for _ in range(limits.CLIPS.most):
        stage.tracks.queue(0, SLIDE)
    with pytest.raises(Refused, match="over the limit"):
        stage.tracks.queue(0, SLIDE)


@pytest.mark.parametrize(
    ("bones", "expected"),
    [([1], (10, 0, "fist", 1)), ([2], (-100, 20, "open", 1)), ([3], (-100, 0, "fist", 0))],
)
def test_a_mask_keeps_its_bones_with_their_slots_and_constraints(stage, bones, expected):
    stage.tracks.play(0, LEFT)
    stage.tracks.play(1, BOTH, mask=stage.repertoire.mask(bones))
    stage.advance(0)
    ik_mix = stage.poses.values[-8]
    assert (x_of(stage), x_of(stage, 2), hand(stage), ik_mix) == expected
    assert list(stage.poses.order) == [0, 1]


def test_a_masked_channel_holds_nothing_in_a_fade(stage):
    stage.tracks.play(0, RIGHT)
    stage.advance(0)
    stage.tracks.play(0, BOTH, mix=1, mask=stage.repertoire.mask([2]))
    stage.advance(0.5)
    assert (x_of(stage), x_of(stage, 2)) == (50, 10)


def test_a_pin_beats_the_keys_until_it_is_let_go(stage):
    stage.tracks.play(0, BOTH)
    for placeholder, shown in [
        (stage.model.placeholders.index((0, "fist")), "fist"),
        (-1, None),
        (-2, "open"),
    ]:
        stage.tracks.pin(0, placeholder)
        stage.advance(0.1)
        assert hand(stage) == shown


def test_what_was_saved_loads_into_the_rig_with_more_animations(stage):
    fewer = staged(2)
    fewer.tracks.play(0, SLIDE)
    fewer.tracks.play(0, LEFT, mix=1)
    fewer.tracks.pin(0, -1)
    fewer.advance(0.25)
    stage.tracks.load(fewer.tracks.save())
    assert (stage.advance(0.5), stage.frame()) == (fewer.advance(0.5), fewer.frame())
    stage.tracks.play(0, BOTH)
    with pytest.raises(ValueError, match="no such animation"):
        fewer.tracks.load(stage.tracks.save())


@pytest.mark.parametrize(
    "wrong",
    [
        {"track": -1},
        {"animation": 4},
        {"speed": -1},
        {"alpha": 2},
        {"mix": math.nan},
        {"mask": b""},
        {"delay": math.inf},
    ],
)
def test_a_bad_argument_changes_nothing(stage, wrong):
    with pytest.raises(ValueError, match=r"no such|finite|another rig"):
        stage.tracks.queue(**{"track": 0, "animation": SLIDE, "mix": 1} | wrong)
    assert stage.tracks.save() == ((), ())


def test_a_pin_takes_only_the_slot_s_own_placeholders(stage):
    for slot, placeholder in [(1, 0), (2, -1), (0, 99), (0, -3)]:
        with pytest.raises(ValueError, match="placeholder"):
            stage.tracks.pin(slot, placeholder)


def test_tracks_leave_an_actor_of_another_rig_alone(stage):
    other = staged(1)
    other.actor.drive(0, stage.tracks)
    stage.tracks.play(0, BOTH)
    other.advance(1)
    assert x_of(other) == 0


def random_calls(chance, stage, count):
    """Yields what each step fired and showed."""
    model, tracks = stage.model, stage.tracks
    masks = [None, None, stage.repertoire.mask(range(0, len(model.bones), 2))]

    def number():
        return chance.choice([0, 1e-320, 1e308, -1, math.nan]) if chance.random() < 0.1 else chance.random()

    for _ in range(count):
        track, animation = chance.randrange(3), chance.randrange(-1, len(model.animations) + 1)
        options = {"speed": number(), "alpha": chance.choice([1, number()]), "mix": number()}
        options |= {
            "loop": chance.random() < 0.5,
            "additive": chance.random() < 0.2,
            "mask": chance.choice(masks),
        }
        call, arguments, options = chance.choice(
            [
                *[(tracks.play, (track, animation), options)] * 3,
                (tracks.queue, (track, animation), options | {"delay": number()}),
                (tracks.stop, (track, number()), {}),
                (tracks.unqueue, (animation,), {}),
                (tracks.pin, (chance.randrange(len(model.slots)), chance.randrange(-2, 4)), {}),
            ]
        )
        with contextlib.suppress(ValueError):
            call(*arguments, **options)
        for _ in range(chance.randrange(3)):
            events = stage.advance(chance.choices([0.03, 0, 5], [90, 5, 5])[0])
            yield events, tracks.clips(), tracks.current(track), tracks.last(track), tracks.save()


@pytest.mark.parametrize("seed", range(6))
def test_random_calls_never_crash_and_go_on_the_same_after_a_load(seed, tmp_path):
    stage = Stage(Poser(load(write_random_skeleton(tmp_path, seed))[0]))
    chance, fades = random.Random(seed), 0
    for number in range(20):
        saved = stage.tracks.save()
        fades += "leaving" in dict(roles(stage)).values()
        first = list(random_calls(random.Random(number + 20 * seed), stage, 30))
        stage.tracks = Tracks(stage.repertoire) if chance.random() < 0.5 else stage.tracks
        stage.actor.drive(0, stage.tracks)
        stage.tracks.load(saved)
        assert list(random_calls(random.Random(number + 20 * seed), stage, 30)) == first
    assert fades


def test_a_load_in_the_middle_of_a_fade_gives_the_same_poses(stage):
    for animation in (SLIDE, BOTH, LEFT):
        stage.tracks.play(0, animation, loop=True, mix=0.7)
        stage.advance(0.2)
    stage.tracks.queue(0, SLIDE, mix=0.3, delay=0.4)
    twin = Stage(stage.poser)
    twin.tracks.load(stage.tracks.save())
    for _ in range(40):
        assert (twin.advance(0.05), twin.frame()) == (stage.advance(0.05), stage.frame())
