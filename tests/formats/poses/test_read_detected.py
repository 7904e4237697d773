import json
import random

import numpy as np
import pytest

from bonesmith.base.findings import Misuse, Refused
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.poses.clip import JOINTS, Clip
from bonesmith.formats.poses.layouts import LAYOUTS
from bonesmith.formats.poses.read import read_poses
from bonesmith.formats.poses.sequence import encode_sequence
from tests.support.needs import shared_data

_LEFT = {"eye": (6, 22), "ear": (16, 26), "shoulder": (35, 65), "elbow": (45, 120), "wrist": (50, 165)}
_LEFT |= {"hand": (52, 180), "hip": (14, 165), "knee": (16, 240), "ankle": (17, 315)}
_LEFT |= {"heel": (15, 325), "toe": (30, 335)}
BODY = {"nose": (200, 28), "neck": (200, 65), "head_top": (200, 2), "-": (200, 100)} | {
    f"{side}_{name}": (200 + sign * x, y)
    for name, (x, y) in _LEFT.items()
    for side, sign in (("l", 1), ("r", -1))
}
STEPS = (0, 5, 10)


def points(layout="coco17", shift=0, scale=1):
    return [[BODY[name][0] * scale + shift, BODY[name][1] * scale, 0.9] for name in LAYOUTS[layout]]


def flat(*args):
    return [number for point in points(*args) for number in point]


def instance(shift):
    return {"keypoints": [point[:2] for point in points("coco17", shift)], "keypoint_scores": [0.9] * 17}


def landmarks(shift):
    rows = points("mediapipe33", shift)
    return [{"x": x / 800, "y": y / 400, "z": -0.1, "visibility": score} for x, y, score in rows]


def named(shift):
    return {name: {"state": "observed", "at": [x + shift, y], "score": 0.9} for name, (x, y) in BODY.items()}


FORMS = {
    "alphapose": [{"image_id": f"{8 + x // 5}.jpg", "keypoints": flat("halpe26", x)} for x in STEPS[::-1]],
    "alphapose-cmu": {f"{x // 5}.jpg": {"bodies": [{"joints": flat("body18", x)}]} for x in STEPS},
    "mmpose": {"instance_info": [{"frame_id": 1 + x // 5, "instances": [instance(x)]} for x in STEPS]},
    "mmpose-inferencer": [{"frame_id": x // 5, "instances": [instance(x)]} for x in STEPS],
    "mediapipe": {"width": 800, "height": 400, "frames": [{"landmarks": [landmarks(x)]} for x in STEPS]},
    "coco17-sequence": {
        "format": "coco17-sequence/1",
        "frames": [{"t": x / 150, "keypoints": flat("coco17", x)} for x in STEPS],
    },
    "rig-pose-sequence": {
        "spec": "rig-pose-sequence/1",
        "frames": [{"t": x / 150, "people": [{"id": "hero", "joints": named(x)}]} for x in STEPS],
    },
    "posenet": [[{"part": "leftKnee", "score": 0.9, "position": {"x": 216 + x, "y": 240}}] for x in STEPS],
    **{layout: [points(layout, x) for x in STEPS] for layout in LAYOUTS},
}


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        (tmp_path / "poses.json").write_text(json.dumps(data, indent=1), encoding="utf-8-sig")
        clip, findings = read_poses(tmp_path / "poses.json", **options)
        return clip, {finding.code: finding for finding in findings}

    return read


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_motion(read, form):
    clip, findings = read(FORMS[form])
    assert set(findings) == (set() if "sequence" in form else {"POSES_RATE_ASSUMED"})
    np.testing.assert_allclose(clip.times, np.arange(3) / 30)
    assert clip.scores[0, JOINTS.index("l_knee")] == 0.9
    for name in np.array(JOINTS)[clip.scores[0] > 0]:
        np.testing.assert_allclose(clip.joint(name), [np.add(BODY[name], (x, 0)) for x in STEPS])


def test_mmposes_people_in_one_picture_are_one_frame(read):
    clip, findings = read({"meta_info": {}, "instance_info": [instance(0), instance(400)]})
    assert (len(clip.times), list(findings)) == (1, ["POSES_PERSON_CHOSEN"])


def test_shares_of_a_picture_of_no_size(read):
    clip, findings = read([landmarks(0), None, landmarks(5)], fps=10)
    assert list(findings) == ["POSES_ASPECT_ASSUMED"]
    assert clip.times[-1] == 0.2
    assert clip.depths[0, 0] == -100
    assert np.isnan(clip.points[1]).all()


def test_a_layout_in_doubt_names_the_flag(read):
    frames = [[point if index < 2 else [0, 0, 0] for index, point in enumerate(points("body25"))]]
    assert "--layout body25b" in read(frames)[1]["POSES_LAYOUT_UNSURE"].fix
    assert not read(frames, layout="BODY_25B")[1]
    with pytest.raises(Refused, match="POSES_LAYOUT_UNKNOWN"):
        read(frames, layout="coco17")


def test_one_person_is_followed_through_a_crowd(tmp_path):
    shuffle = random.Random(0).shuffle
    for frame in set(range(60)) - {10}:
        people = [flat("body25", 600 - 10 * frame, 0.7), flat("body25", 900, 0.5)]
        people += [] if 40 <= frame < 45 else [flat("body25", 10 * frame)]
        shuffle(people)
        data = {"people": [{"pose_keypoints_2d": each} for each in people if frame != 20]}
        (tmp_path / f"take2_{frame}_keypoints.json").write_text(json.dumps(data))
    expected = 200 + 10 * np.arange(60.0)
    expected[[10, 20, *range(40, 45)]] = np.nan
    np.testing.assert_allclose(read_poses(tmp_path)[0].joint("nose")[:, 0], expected)
    assert np.nanmax(np.diff(read_poses(tmp_path, person=1)[0].joint("nose")[:, 0])) == pytest.approx(-10)
    with pytest.raises(Misuse, match="no person 3"):
        read_poses(tmp_path, person=3)


def sequence():
    rng, shape = np.random.default_rng(0), (4, len(JOINTS))
    clip = Clip(times=np.arange(4) / 24, points=rng.normal(size=(*shape, 2)), scores=rng.random(shape))
    clip.depths, clip.size, clip.source, clip.cleaned = rng.normal(size=shape), (640, 480), "a", {"gaps": 1}
    clip.in_place = clip.loop = True
    clip.points[:, 1], clip.depths[:, 1], clip.scores[:, 1], clip.scores[2] = np.nan, np.nan, 0, 0
    return clip


def test_a_sequence_reads_back_whole(tmp_path):
    clip, path = sequence(), tmp_path / "clean.json"
    path.write_bytes(encode_sequence(clip))
    back, findings = read_poses(path)
    assert is_sealed(path)
    assert not findings
    for field in Clip.__struct_fields__:
        np.testing.assert_equal(getattr(back, field), getattr(clip, field))


def test_a_clip_with_gaps_does_not_count_as_cleaned(read):
    data = json.loads(encode_sequence(sequence()))
    del data["frames"][1]["people"][0]["joints"]["nose"]
    clip, findings = read(data)
    assert (clip.cleaned, list(findings)) == (None, ["POSES_NOT_CLEAN"])


@pytest.mark.parametrize(
    ("data", "code", "pointer"),
    [
        ({"bones": []}, "POSES_MALFORMED", ""),
        ([{"keypoints": [*flat()[:-1], "high"]}], "POSES_MALFORMED", "/0/keypoints/50"),
        ([{"t": 1, "keypoints": flat()}] * 2, "POSES_MALFORMED", "/1"),
        ([points(), points("body18")], "POSES_MALFORMED", "/1"),
        ([{"people": []}], "POSES_EMPTY", None),
        ([{"frame": frame, "keypoints": flat()} for frame in (0, 1, 10**12)], "LIMIT_EXCEEDED", None),
    ],
)
def test_a_fault_has_its_place(read, data, code, pointer):
    with pytest.raises(Refused) as refusal:
        read(data)
    finding = refusal.value.findings[0]
    assert (finding.code, finding.pointer, finding.line is None) == (code, pointer, pointer is None)


@pytest.mark.parametrize(
    ("name", "layout", "frames"),
    [
        ("openpose-body25/model", "body25", 121),
        ("openpose-body25/workout_march", "body25", 120),
        ("openpose-body25b/two-participants", "body25b", 100),
        ("openpose-hands-face-signing", "body25", 9),
        ("alphapose-halpe26", "halpe26", 809),
        ("coco17-gastnet/baseball.json", "coco17", 277),
        ("coco17-gastnet/baseball_wholebody.json", "wholebody133", 277),
        ("controlnet-coco18/pose.json", "body18", 1),
        ("tfjs-blazepose-movenet/pose_1.json", "named joints", 120),
        ("tfjs-blazepose-movenet/pose_squats.full.json", "mediapipe33", 65),
        ("tfjs-blazepose-movenet/pose_squats_3d.full.json", "mediapipe33", 65),
    ],
)
def test_real_detections(name, layout, frames):
    clip, findings = read_poses(shared_data(f"poses/{name}"), fps=30)
    assert (clip.source, len(clip.times), clip.depths is not None) == (
        layout,
        frames,
        layout == "mediapipe33",
    )
    assert {finding.severity for finding in findings} <= {"note"}


def test_damaged_files_are_read_or_refused(read):
    rng = random.Random(0)
    junk = [None, [], {}, "x", -1, 10**400, True, [[]], [None], [[1]], {"x": 1}, float("nan"), [0] * 51]

    def damaged(data):
        if not isinstance(data, list | dict) or not data or rng.random() < 0.2:
            return rng.choice(junk)
        copy, key = data.copy(), rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
        copy[key] = damaged(data[key])
        return copy

    for data in list(FORMS.values()) * 15:
        try:
            findings = read(damaged(data))[1].values()
        except Refused as refusal:
            findings = refusal.findings
        assert all(finding.fix and finding.file for finding in findings)


def test_a_joint_given_twice_is_refused(tmp_path):
    (tmp_path / "poses.json").write_text('[{"nose": [1, 2], "nose": [3, 4]}]')
    with pytest.raises(Refused, match="JSON_DUPLICATE_KEY"):
        read_poses(tmp_path / "poses.json")
