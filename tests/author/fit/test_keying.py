import json
from itertools import pairwise

import numpy as np
import pytest

from bonesmith.author.fit.keying.keyed import TOLERANCE, keyed
from bonesmith.author.fit.posing import posed, visibility
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.author.trial import trial_of
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.formats.viewport import framing
from bonesmith.learn.demo import ASSETS
from support.ladder import LADDER, rung


class Take:
    """An animation as a perfect tracker would report it, which a test may then spoil."""

    def __init__(self, name, animation, *, fps=12, times=None, drop=0):
        """`name` is a rung's, or any folder with a pair of specs."""
        folder = LADDER / name
        if isinstance(animation, str):
            animation = json.loads((folder / "motion.json").read_text())["animations"][animation]
        self.path = folder / "rig.json"
        self.motion = json.loads((folder / "motion.json").read_text()) | {"animations": {}}
        self.times = times or [index / fps for index in range(round(animation["duration"] * fps) + 1 - drop)]
        self.fps = None if times else fps
        self.subject, self.stances = self.played(animation)
        self.viewport = framing(drawn_bounds(posed(self.subject, self.stances)), 128)
        self.seen = np.array([visibility(self.subject, each, self.viewport) for each in self.stances])
        self.truth = self.pixels(self.stances)

    def played(self, animation):
        with trial_of(self.path, self.motion) as trial:
            rig = trial.rig({"x": animation})
        subject, stances = Subject(rig.model, rig.export, None), []
        for poses in subject.poser.at("x", self.times):
            arrays = [
                np.reshape(each, (poses.capacity, -1))
                for each in (poses.values, poses.attachments, poses.order)
            ]
            stances += [Stance(*(each[row].copy() for each in arrays)) for row in range(poses.count)]
        return subject, stances

    def pixels(self, stances):
        return world_vertices(posed(self.subject, stances)) * self.viewport.scale

    def at(self, bone, field):
        return BLOCK * [each.name for each in self.subject.model.bones].index(bone) + field

    def slot(self, name):
        return [each.name for each in self.subject.model.slots].index(name)

    def keyed(self, tolerance=None):
        shot = Shot("x", self.times, [], (0, 0, 0, 0), self.viewport, self.fps)
        return keyed(self.subject, shot, Tracked(self.stances, self.seen, self.viewport), tolerance)

    def error(self, animation):
        """Of the worst vertex of a slot that is at least a quarter seen."""
        gaps = np.linalg.norm(self.pixels(self.played(animation)[1]) - self.truth, axis=2)
        firsts = [each.first_vertex for each in self.subject.model.slots]
        return np.maximum.reduceat(gaps, firsts, axis=1)[self.seen >= 0.25].max()


def tracks_of(animation):
    return {
        (each.get("bone") or each.get("slot") or each["physics"], each["property"]): each["keys"]
        for each in animation["tracks"]
    }


def motion(duration, *tracks, **fields):
    """Each track is a kind of target, its name, a property, and values by time."""
    stated = [
        {kind: name, "property": key, "keys": [{"t": time, "v": value} for time, value in values.items()]}
        for kind, name, key, values in tracks
    ]
    return {"duration": duration, "tracks": stated, **fields}


@pytest.mark.parametrize(
    ("rig", "name", "loops"),
    [
        ("ball", "bounce", True),
        ("fish", "swim", True),
        ("owl", "flap", True),
        ("robot", "walk", True),
        ("crane", "carry", False),
    ],
)
def test_noisy_stances_give_back_the_motion_on_the_originals_channels(rig, name, loops):
    take, random = Take(rig, name), np.random.default_rng(0)
    moving = np.ptp([each.values for each in take.stances], axis=0) > 0
    for stance in take.stances:
        bones = stance.values.reshape(-1, BLOCK)[: len(take.subject.model.bones)]
        bones[:, :5] += random.normal(size=(len(bones), 5)) * [0.01, 0.02, 0.02, 1e-4, 1e-4]
        bones[:, 0] += 360 * random.integers(-1, 2, len(bones))
    animation = take.keyed()
    assert animation["loop"] == loops
    assert take.error(animation) <= 2 * TOLERANCE
    ours = np.ptp([each.values for each in take.played(animation)[1]], axis=0) > 1e-6
    assert ours.sum() <= moving.sum()


def test_a_bone_without_art_carries_what_its_children_share():
    take = Take("pendulum", motion(1, ("bone", "bracket", "translatex", {0: [0], 1: [80]})))
    for index, stance in enumerate(take.stances):
        stance.values[take.at("root", BoneField.X)] += 9 * (-1) ** index
        stance.values[take.at("bracket", BoneField.X)] -= 9 * (-1) ** index
    ((name, keys),) = tracks_of(take.keyed()).items()
    assert name == ("bracket", "translatex")
    assert keys == [{"t": 0, "v": [0]}, {"t": 1, "v": [pytest.approx(80, abs=0.2)]}]


def test_a_larger_tolerance_gives_fewer_keys():
    take = Take("robot", "walk", fps=30)
    fine, coarse = (sum(map(len, tracks_of(take.keyed(each)).values())) for each in (0.1, 3))
    assert coarse < fine
    assert take.error(take.keyed(0.1)) <= 0.2


def test_a_loop_closes_though_its_first_frame_is_not_repeated():
    animation = Take("pendulum", "swing", drop=1).keyed()
    assert (animation["loop"], animation["duration"]) == (True, 2)
    assert all(keys[0]["v"] == keys[-1]["v"] for keys in tracks_of(animation).values())


@pytest.mark.parametrize("drop", [6, 12, 18])
def test_part_of_a_cycle_is_no_loop(drop):
    assert not Take("pendulum", "swing", drop=drop).keyed()["loop"]


def test_a_wheel_keeps_turning():
    animation = Take("pendulum", motion(1, ("bone", "rod", "rotate", {0: [0], 1: [360]}))).keyed()
    assert animation["loop"]
    assert tracks_of(animation) == {("rod", "rotate"): [{"t": 0, "v": [0]}, {"t": 1, "v": [360]}]}


def test_a_hold_holds():
    take = Take("pendulum", motion(2, ("bone", "rod", "rotate", {0: [0], 0.5: [30], 1.5: [30], 2: [-20]})))
    for index, stance in enumerate(take.stances):
        stance.values[take.at("rod", BoneField.ROTATION)] += 0.03 * np.sin(7 * index)
    keys = tracks_of(take.keyed())["rod", "rotate"]
    assert [key["t"] for key in keys] == [0, 0.5, 1.5, 2]
    assert keys[1] | {"t": 1.5} == keys[2]


def test_guesses_about_a_hidden_part_are_not_keyed():
    turn = ("bone", "shade", "rotate", {0: [0], 1: [40]})
    take = Take(
        "lamp", motion(1, turn, ("slot", "shade", "alpha", {0: [0]}), ("slot", "bulb", "alpha", {0: [0]}))
    )
    for index, stance in enumerate(take.stances):
        stance.values[take.at("shade", BoneField.ROTATION)] = 170 * (-1) ** index
    assert ("shade", "rotate") not in tracks_of(take.keyed())


def test_a_part_crosses_a_gap_in_its_tracking_smoothly():
    take = Take("pendulum", motion(1, ("bone", "bob", "translatex", {0: [0], 1: [60]})))
    for index in (5, 6, 7):
        take.stances[index].values[take.at("bob", BoneField.X)] = 900
        take.stances[index].attachments[take.slot("bob")] = -1
        take.seen[index, take.slot("bob")] = 0
    tracks = tracks_of(take.keyed())
    assert len(tracks["bob", "translatex"]) == 2
    assert [key["v"] is None for key in tracks["bob", "attachment"]] == [True, False]


def test_fades_and_draw_order_are_keyed_where_they_show():
    order = [{"t": 0.5, "offsets": [{"slot": "head", "offset": -3}]}]
    take = Take("owl", motion(1, ("slot", "perch", "alpha", {0: [1], 1: [0]}), drawOrder=order))
    slots = take.stances[2].order
    slots[[take.slot("wing_r"), take.slot("wing_l")]] = take.slot("wing_l"), take.slot("wing_r")
    animation = take.keyed()
    assert animation["drawOrder"] == order
    assert tracks_of(animation) == {("perch", "alpha"): [{"t": 0, "v": [1]}, {"t": 1, "v": [0]}]}


def test_key_poses_are_keyed_exactly_and_never_overshot():
    values = {0: [0], 0.2: [35], 1: [40], 1.3: [-10]}
    take = Take("pendulum", motion(1.3, ("bone", "rod", "rotate", values)), times=list(values))
    (keys,) = tracks_of(take.keyed()).values()
    assert {key["t"]: key["v"] for key in keys} == {t: pytest.approx(v, abs=0.05) for t, v in values.items()}
    for key, following in pairwise(keys):
        low, high = sorted(key["v"] + following["v"])
        assert all(low <= handle <= high for handle in key["curve"][1::2])
    assert keys[0]["curve"][1] == keys[0]["v"][0]


@pytest.mark.parametrize("count", [1, 2, 3, 13])
@pytest.mark.parametrize("angle", [0, 20])
def test_a_still_shot_lasts_as_long_as_its_frames(count, angle):
    take = Take("pendulum", motion(1, ("bone", "rod", "rotate", {0: [angle], 1: [angle]})), drop=13 - count)
    animation = take.keyed()
    assert animation["duration"] == pytest.approx((count - 1) / 12, abs=1e-5)
    assert take.error(animation) < 0.1


def test_a_path_position_is_keyed(tmp_path):
    project = rung("ball", tmp_path)
    points = [-100, 0, 0, 0, 100, 200, 200, 200, 300, 0, 400, 0]
    project.rig["slots"].append({"name": "rail", "bone": "root", "attachment": "rail"})
    project.rig["skins"]["default"]["rail"] = {"rail": {"type": "path", "vertexCount": 6, "vertices": points}}
    project.rig["constraints"] = [{"name": "ride", "type": "path", "bones": ["ball"], "slot": "rail"}]
    project.save()
    take = Take(tmp_path, motion(1, ("path", "ride", "position", {0: [0.1], 1: [0.9]})))
    (track,) = take.keyed()["tracks"]
    assert (track["path"], track["property"]) == ("ride", "position")
    assert [key["v"][0] for key in track["keys"]] == pytest.approx([0.1, 0.9], abs=0.002)


def test_a_limbs_softness_is_keyed():
    keys = [{"t": 0, "softness": 10}, {"t": 0.5, "softness": 120}, {"t": 1, "softness": 40}]
    take = Take("robot", motion(1, ik=[{"constraint": "leg_r", "keys": keys}]))
    assert take.error(take.keyed()) <= 2 * TOLERANCE


def test_a_shot_in_which_nothing_is_seen_keys_no_bone():
    take = Take("pendulum", "swing")
    take.seen[:] = 0
    for stance in take.stances:
        stance.attachments[:] = -1
    animation = take.keyed()
    assert {name for _, name in tracks_of(animation)} == {"attachment"}
    assert all((each.attachments == -1).all() for each in take.played(animation)[1])


def test_springs_are_muted():
    take = Take(ASSETS, motion(0.5, ("bone", "root", "translatex", {0: [0], 0.5: [50]})))
    mixes = [keys for (_, name), keys in tracks_of(take.keyed()).items() if name == "mix"]
    assert mixes == [[{"t": 0, "v": [0]}]] * take.subject.model.spring_count != []
