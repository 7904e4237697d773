from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bonesmith.base.findings import Misuse, Refused
from bonesmith.formats.poses.clip import JOINTS
from bonesmith.formats.poses.read import read_poses
from tests.support.needs import shared_data

NAMES = {
    "mixamo": "mixamorig:{Side}"
    + " mixamorig:{Side}".join(["Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"]),
    "cmu": "{s}clavicle {s}humerus {s}radius {s}hand {s}femur {s}tibia {s}foot",
    "biovision": "{Side}Collar {Side}Shoulder {Side}Elbow {Side}Wrist {Side}Hip {Side}Knee {Side}Ankle",
    "rigify": "shoulder.{S} upper_arm.{S} forearm.{S} hand.{S} thigh.{S} shin.{S} foot.{S}",
    "unreal": "clavicle_{s} upperarm_{s} lowerarm_{s} hand_{s} thigh_{s} calf_{s} foot_{s}",
    "daz": "{s}Collar {s}Shldr {s}ForeArm {s}Hand {s}Thigh {s}Shin {s}Foot",
}
FRAMES = 30


def skeleton(names="mixamo", order="ZXY", world=(0, 0, 0), *, walk=False, lean=0, rest_frame=False):
    """A person whose left arm waves, or who also walks along z. `world` turns the stage, in degrees."""
    stage, rows = Rotation.from_euler("xyz", world, degrees=True), []
    phase = np.linspace(0, 1, FRAMES)[:, None]
    turns = " ".join(f"{axis}rotation" for axis in order)

    def joint(name, offset, inside, turn=(0, 0, 0)):
        angles = Rotation.from_rotvec(np.zeros((FRAMES, 3)) + turn).as_euler(order, degrees=True)
        rows.append(angles)
        return f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 {turns}\n{inside()}}}\n"

    def chain(links):
        if len(links) == 1:
            return f"End Site\n{{\nOFFSET {links[0]}\n}}\n"
        return joint(*links[0][:2], lambda: chain(links[1:]), *links[0][2:])

    text = chain([("Head", "0 60 0"), "0 18 0"])
    for side, x in (("Left", 1), ("Right", -1)):
        n = NAMES[names].format(Side=side, S=side[0], s=side[0].lower()).split()
        swing = (0.1, 0.2, -1.2 * x) + (x > 0) * phase * (0, 0, 1.5)
        arm = [(n[1], f"{15 * x} 0 0", swing), (n[2], f"{28 * x} 0 0"), (n[3], f"{24 * x} 0 0")]
        text += chain([(n[0], f"{3 * x} 50 0"), *arm, f"{8 * x} 0 0"])
        text += chain([(n[4], f"{9 * x} 0 0"), (n[5], "0 -42 0"), (n[6], "0 -42 0"), "0 -6 14"])
    height = 15 if lean else 90
    root = (stage * Rotation.from_euler("x", lean, degrees=True)).as_euler(order, degrees=True)
    hips = stage.apply((0, height, 0) + phase * (0, 0, 300 * walk))
    table = np.hstack([hips, np.tile(root, (FRAMES, 1)), *rows])
    if rest_frame:
        table = np.vstack([np.zeros(table.shape[1]), table])
    motion = "\n".join(" ".join(f"{value:.6f}" for value in row) for row in table)
    return (
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\n"
        f"CHANNELS 6 Xposition Yposition Zposition {turns}\n{text}}}\n"
        f"MOTION\nFrames: {len(table)}\nFrame Time: .03333\n{motion}\n"
    )


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "take.bvh").write_bytes(text.encode(encoding))
        clip, findings = read_poses(tmp_path / "take.bvh", **options)
        return clip, [finding.code for finding in findings]

    return read


def test_a_wave_is_seen_from_the_front(read):
    clip, codes = read(skeleton())
    assert codes == ["BVH_VIEW_CHOSEN"]
    assert clip.times[-1] == pytest.approx((FRAMES - 1) / 30)
    pixels = 400 / 84
    assert clip.joint("l_ankle")[0] - clip.joint("r_shoulder")[0] == pytest.approx(
        [27 * pixels, 134 * pixels]
    )
    upper_arm = Rotation.from_rotvec([0.1, 0.2, -1.2]).apply([28 * pixels, 0, 0])
    assert clip.joint("l_elbow")[0] - clip.joint("l_shoulder")[0] == pytest.approx(upper_arm[:2] * (1, -1))


def test_a_walk_is_seen_from_the_right_with_the_left_side_farther(read):
    clip, _ = read(skeleton(walk=True))
    assert np.diff(clip.joint("mid_hip")[[0, -1], 0]) == pytest.approx(300 * 400 / 84)
    assert (clip.joint("nose")[:, 0] > clip.joint("neck")[:, 0]).all()
    assert (clip.depths[:, JOINTS.index("l_hip")] > clip.depths[:, JOINTS.index("r_hip")]).all()


@pytest.mark.filterwarnings("ignore:Gimbal lock")
@pytest.mark.parametrize(
    "change",
    [
        *({"names": names} for names in NAMES),
        *({"order": "".join(order)} for order in permutations("XYZ")),
        *({"world": world} for world in [(90, 0, 0), (0, 130, 0), (0, 0, -90), (180, 0, 0), (90, 0, 70)]),
    ],
    ids=str,
)
def test_conventions_change_nothing(read, change):
    expected, _ = read(skeleton(walk=True))
    np.testing.assert_allclose(read(skeleton(walk=True, **change))[0].points, expected.points, atol=0.01)


def test_a_person_who_lies_down_is_not_stood_up(read):
    clip, _ = read(skeleton(lean=85), view="right")
    across, down = np.abs(clip.joint("neck")[0] - clip.joint("mid_hip")[0])
    assert across > 5 * down


def test_views(read):
    front, back, turned = (read(skeleton(), view=view)[0].points for view in ("front", "back", "180"))
    np.testing.assert_allclose(back, turned)
    assert np.nanstd(front[..., 0] + back[..., 0]) < 1e-6
    with pytest.raises(Misuse, match="not a view"):
        read(skeleton(), view="above")


def test_a_leading_rest_frame_is_dropped(read):
    clip, codes = read(skeleton(rest_frame=True).replace("\n", "\r\n"), "utf-16")
    assert "BVH_REST_FRAME_DROPPED" in codes
    np.testing.assert_allclose(clip.points, read(skeleton())[0].points)


def test_what_can_be_stepped_over_is_reported(read):
    clip, codes = read(skeleton().replace(".03333", "0")[:-40], layout="coco17")
    assert len(clip.times) == FRAMES - 1
    assert {"BVH_FRAME_COUNT", "POSES_RATE_ASSUMED", "POSES_OPTION_UNUSED"} <= set(codes)


@pytest.mark.parametrize(
    ("old", "new"), [("OFFSET 0 60 0", "OFFSET 0 nan 0"), ("Yposition", "Wposition"), ("90.000000", "ninety")]
)
def test_a_fault_has_its_line(read, old, new):
    text = skeleton()
    with pytest.raises(Refused) as refusal:
        read(text.replace(old, new, 1))
    finding = refusal.value.findings[0]
    assert (finding.code, finding.line) == ("BVH_MALFORMED", text[: text.index(old)].count("\n") + 1)


def test_nameless_limbs_are_refused(read):
    with pytest.raises(Refused, match="BVH_JOINTS_UNKNOWN"):
        read(skeleton().replace("Left", "Port"))


@pytest.mark.parametrize(
    ("name", "side"),
    [
        ("cmu/02_01", "right"),
        ("animated-drawings/jumping", "right"),
        ("animated-drawings/jumping_jacks", "front"),
        ("animated-drawings/wave_hello", "front"),
        ("animated-drawings/jesse_dance", "front"),
    ],
)
def test_real_captures(name, side):
    clip, findings = read_poses(shared_data(f"bvh/{name}.bvh"))
    assert [f"from the {side}" in finding.message for finding in findings] == [True]
    heights = [
        clip.joint(joint)[0, 1] for joint in ("head_top", "nose", "neck", "mid_hip", "l_knee", "l_ankle")
    ]
    assert heights == sorted(heights)


def test_a_walk_on_the_spot_is_seen_from_the_side(read):
    head, _, rows = shared_data("bvh/cmu/02_01.bvh").read_text().partition("Frame Time:")
    time, *frames = rows.strip().splitlines()
    fixed = ["0 17 0 " + frame.split(maxsplit=3)[3] for frame in frames]
    clip, _ = read("\n".join([f"{head}Frame Time: {time}", *fixed]))
    assert clip.source == "bvh, seen from -90 degrees"
