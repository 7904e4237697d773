"""Frames, batches, loops and crowds."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bonesmith.base.findings import Misuse, Refused
from bonesmith.engine import layout
from bonesmith.engine.load import load
from bonesmith.engine.pose.crowd import Crowd
from bonesmith.engine.pose.poser import Poser, frame_count
from bonesmith.formats.spine import document as spine
from support.models import poser_of, worlds
from support.random_skeleton import write_random_skeleton


def mover(*keys, **more):
    return poser_of(
        bones=[{"name": "root"}], animations={"go": {"bones": {"root": {"translatex": keys}}}}, **more
    )


def xs(poser, fps, **options):
    return [frame["root"][4] for frame in worlds(poser, "go", fps, **options)]


def test_frames_include_both_ends_and_halves_round_up():
    assert [frame_count(1, 12), frame_count(0.125, 12), frame_count(0, 12)] == [13, 3, 1]


def test_past_its_end_an_animation_holds_or_loops():
    poser = mover({}, {"time": 1, "value": 8})
    assert xs(poser, 2, count=5) == [0, 4, 8, 8, 8]
    assert xs(poser, 2, count=5, loop=True) == [0, 4, 0, 4, 0]
    assert xs(poser, 1 / 17.25, count=2, loop=True) == pytest.approx([0, 2])


@pytest.mark.parametrize("cycles", [1, 17])
def test_a_step_of_whole_cycles_lands_on_the_start(cycles):
    poser = mover({}, {"time": 1, "value": 8})
    assert xs(poser, 1 / cycles, count=3, loop=True) == [0, 0, 0]


def test_a_loop_of_no_duration_holds_its_key():
    assert xs(mover({"value": 3}), 12, count=3, loop=True, lead_in=1) == [3, 3, 3]


def test_a_curve_between_almost_equal_values_is_flat():
    poser = mover({"curve": [0.25, 0, 0.75, 7.6e-16]}, {"time": 1, "value": 7.6e-16})
    assert xs(poser, 29) == pytest.approx([0] * 30, abs=1e-12)


def test_keys_at_one_time_jump_to_the_last():
    assert xs(
        mover({}, {"time": 0.5, "value": 2}, {"time": 0.5, "value": 9}, {"time": 1, "value": 9}), 4
    ) == [0, 1, 9, 9, 9]


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf"), 1e12, 1e-12])
def test_an_unusable_rate_is_refused(fps):
    with pytest.raises(Refused):
        xs(mover({}, {"time": 1}), fps)


def test_unknown_names_get_the_nearest_real_one():
    with pytest.raises(Misuse) as refusal:
        worlds(mover({}), "goo", 12)
    assert refusal.value.findings[0].fix == 'did you mean "go"?'
    with pytest.raises(Misuse):
        mover({}).wearing("armour")


def test_the_size_of_a_batch_changes_nothing(tmp_path):
    poser = Poser(load(write_random_skeleton(tmp_path, 3))[0])
    assert worlds(poser, "one", 60, rows=1) == worlds(poser, "one", 60, rows=7) == worlds(poser, "one", 60)


def test_instances_are_independent_and_threads_change_nothing(tmp_path):
    poser = Poser(load(write_random_skeleton(tmp_path, 5, constraint_types=("physics", "ik")))[0])
    crowd, alone = Crowd(poser, 40), Crowd(poser, 1)
    with ThreadPoolExecutor(2) as threads:
        for frame in range(20):
            for instance in range(40):
                crowd.cue(instance, 0, "one" if instance % 2 else "two", frame / 30 + instance / 100)
            list(threads.map(lambda rows: crowd.update(1 / 30, rows), [range(15), range(15, 40)]))
            alone.cue(0, 0, "one", frame / 30 + 33 / 100)
            alone.update(1 / 30)
    assert all(
        crowd.poses.bone(33, bone) == alone.poses.bone(0, bone) for bone in range(len(poser.model.bones))
    )


def test_a_deep_chain_needs_no_recursion():
    bones = [{"name": "0"}] + [{"name": str(n), "parent": str(n - 1), "x": 1} for n in range(1, 5000)]
    assert worlds(poser_of(bones=bones), None, 12)[0]["4999"][4] == 4999


def test_points_boxes_and_events_are_part_of_the_model():
    poser = poser_of(
        bones=[{"name": "root", "x": 5, "rotation": 90}],
        slots=[{"name": name, "bone": "root", "attachment": "a"} for name in ("muzzle", "hit")],
        skins=[
            {
                "name": "default",
                "attachments": {
                    "muzzle": {"a": {"type": "point", "x": 10, "rotation": 90}},
                    "hit": {"a": {"type": "boundingbox", "vertexCount": 3, "vertices": [0, 0, 2, 0, 0, 3]}},
                },
            }
        ],
        events={"step": {"int": 4, "string": "grass"}},
        animations={"go": {"events": [{"time": 0.5, "name": "step", "string": "mud"}]}},
    )
    [poses] = poser.play(None, 12)
    assert list(poses.slot_vertices(0, 0)) == pytest.approx([5, 10, 4, 10], abs=1e-5)
    assert list(poses.slot_vertices(0, 1)) == pytest.approx([5, 0, 5, 2, 2, 0], abs=1e-5)
    [event] = poser.model.animations[0].events
    assert (event.time, event.name, event.int_value, event.string) == (0.5, "step", 4, "mud")
    assert poser.duration("go") == 0.5


def test_the_kernels_number_things_as_python_does():
    text = (Path(layout.__file__).parent / "pose/kernels/tables.pxd").read_text()
    text = re.sub(r" *#.*\n", "", text)
    in_c = [re.findall(r"\w+", body) for body in re.findall(r"cdef enum:\n((?:    .*\n)+)", text)]
    enums = {
        enum.__name__: [member.name for member in enum]
        for enum in (layout.Property, layout.Kind, layout.Step, layout.Blend, layout.Ease)
    }
    for prefix in ("inherit", "scale_y", "position", "spacing", "rotate", "sequence"):
        enums[prefix] = [
            re.sub("([A-Z])", r"_\1", mode) for mode in getattr(spine, f"{prefix.upper()}_MODES")
        ]
    enums["inherit"] += ["cascade", "cascade_own_scale"]
    assert list(layout.Cascade) == [len(spine.INHERIT_MODES), len(spine.INHERIT_MODES) + 1]
    for prefix, members in enums.items():
        assert [f"{prefix}_{member}".upper() for member in members] in in_c
    assert f"BLOCK = {layout.BLOCK}" in text


def test_a_key_time_beyond_float32_still_gives_its_value():
    assert xs(mover({"time": -1e300, "value": 2, "curve": "stepped"}, {"time": 1, "value": 3}), 1) == [2, 3]
