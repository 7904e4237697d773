import json
import math
import re

import pytest

from bonesmith.play.puppet.topdown import (
    check_fits,
    parse_animation,
    parse_rig,
    read_animation,
    sample_animation,
)
from support.topdown import STORED, altered, recoil, refusals, scout, spots

RIG = parse_rig(scout())


def turn(keyframes, **fields):
    return parse_animation({"id": "turn", "track": "upper", "keyframes": keyframes} | fields, RIG)


def test_the_stored_animation_opens():
    animation = read_animation(STORED / "recoil.anim.json", RIG)
    assert repr(animation) == "Animation(name='recoil', track='upper', duration=0.5, loop=True)"
    assert sample_animation(animation, 0.05) == {
        "gun": {"pos": (12, -1), "scl": (1, 1)},
        "body": {"rot": pytest.approx(math.radians(4))},
    }
    with pytest.raises(AttributeError):
        animation.loop = False


def test_the_examples_in_the_docs_open():
    page = (STORED.parents[2] / "docs" / "topdown.md").read_text(encoding="utf-8")
    rig, animation = map(json.loads, re.findall(r"```json\n(.*?)```", page, re.DOTALL))
    assert sample_animation(parse_animation(animation, parse_rig(rig)), 1)["head"] == {"pos": (0, -3)}


@pytest.mark.parametrize(
    ("pointer", "value", "code", "fix"),
    [
        ("/keyframes/1/bones/haed", {"rot": 1}, "TOPDOWN_BONE_UNKNOWN", '"head"'),
        ("/keyframes/1/bones/leg_l", {"rot": 1}, "TOPDOWN_WRONG_TRACK", '"lower"'),
        ("/keyframes/1/bones/root", {"rot": 1}, "TOPDOWN_WRONG_TRACK", "add it"),
        ("/keyframes/1/bones/gun/angle", 1, "TOPDOWN_LEGACY_ANGLE", '"rot"'),
        ("/keyframes/1/bones/body/scale", [1, 1], "FIELD_UNKNOWN", '"scl"'),
        ("/keyframes/1/bones/body/x", 1, "FIELD_UNKNOWN", ""),
        ("/keyframes/1/t", 0, "TOPDOWN_KEY_TIME", "remove one"),
        ("/keyframes/2/t", 0.05, "TOPDOWN_KEY_TIME", "order"),
        ("/keyframes/2/t", 0.6, "TOPDOWN_KEY_TIME", "duration"),
        ("/keyframes/1/t", -1, "FIELD_VALUE", "at least 0"),
        ("/keyframes/1/t", math.inf, "FIELD_VALUE", "finite"),
        ("/track", "uper", "TOPDOWN_TRACK_UNKNOWN", '"upper"'),
        ("/track", None, "FIELD_MISSING", '"upper"'),
        ("/id", None, "FIELD_MISSING", '"id"'),
    ],
)
def test_one_fault_gives_one_finding(pointer, value, code, fix):
    findings = refusals(parse_animation, altered(recoil(), pointer, value), RIG)
    assert spots(findings) == [(code, pointer)]
    assert fix in findings[0].fix


@pytest.mark.parametrize(
    "keyframes",
    [
        [{"t": 0, "head": {"rot": 0}}, {"time": 1, "head": {"rot": 9}, "gun": {"scl": 2}}],
        [{"t": 0, "bone": "head", "rot": 0}, {"t": 1, "bone": "head", "rot": 9}, {"t": 1, "gun": {"scl": 2}}],
        {"head": [{"t": 0, "rot": 0}, {"time": 1, "rot": 9}], "gun": [{"t": 1, "scl": {"x": 2, "y": 2}}]},
    ],
)
def test_other_forms_mean_the_same(keyframes):
    last = {"head": {"rot": 9}, "gun": {"scl": [2, 2]}}
    assert turn(keyframes) == turn([{"t": 0, "bones": {"head": {"rot": 0}}}, {"t": 1, "bones": last}])


def test_findings_point_into_lists_for_each_bone():
    keyframes = {"hed": [{"t": 0}, {"t": 1}], "gun": [{"t": 1, "angle": 1}, {"t": 0, "rot": 2, "poss": 1}]}
    assert sorted(spots(refusals(turn, keyframes))) == [
        ("FIELD_UNKNOWN", "/keyframes/gun/1/poss"),
        ("TOPDOWN_BONE_UNKNOWN", "/keyframes/hed"),
        ("TOPDOWN_KEY_TIME", "/keyframes/gun/1/t"),
        ("TOPDOWN_LEGACY_ANGLE", "/keyframes/gun/0/angle"),
    ]


def test_a_key_with_no_time_is_reported_in_its_own_list():
    assert spots(refusals(turn, {"gun": [{"rot": 1}]})) == [("FIELD_MISSING", "/keyframes/gun/0/t")]


def test_a_file_names_an_animation_that_has_no_id(tmp_path):
    (tmp_path / "kick.anim.json").write_text('{"keyframes": [{"t": 2, "a": {"rot": 1}}]}')
    animation = read_animation(tmp_path / "kick.anim.json", parse_rig({"bones": [{"id": "a"}]}))
    assert (animation.name, animation.track, animation.duration, animation.loop) == ("kick", None, 2, False)


@pytest.mark.parametrize(
    ("loop", "time", "degrees"),
    [(True, -1, 350), (True, 0.5, 350), (True, 1.5, 180), (True, 4, 10), (True, 9.5, 180), (False, 9.5, 10)],
)
def test_sampling_holds_the_nearest_key_and_wraps_only_beyond_the_end(loop, time, degrees):
    animation = turn({"head": [{"t": 1, "rot": 350}, {"t": 2, "rot": 10}]}, duration=4, loop=loop)
    assert sample_animation(animation, time) == {"head": {"rot": pytest.approx(math.radians(degrees))}}


def test_a_loop_of_no_length_holds():
    assert sample_animation(turn([{"t": 0, "gun": {"scl": 0}}], loop=True), 3) == {"gun": {"scl": (0, 0)}}


@pytest.mark.parametrize("arguments", [(turn([]), math.nan), (turn([]), "1"), (recoil(), 0)])
def test_sampling_refuses_a_wrong_call(arguments):
    assert refusals(sample_animation, *arguments)[0].code == "USAGE"


def test_an_animation_fits_any_rig_with_the_same_bones_and_tracks():
    animation = parse_animation(recoil(), RIG)
    check_fits(animation, parse_rig(altered(scout(), "/bones", scout()["bones"][::-1])))
    (finding,) = refusals(check_fits, animation, parse_rig(altered(scout(), "/tracks/0/bones", ["body"])))
    assert finding.code == "TOPDOWN_OTHER_RIG"
    assert '"gun", "head"' in finding.message
