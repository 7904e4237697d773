import math

import pytest

from support.specs import creature, minimal, track


@pytest.fixture
def wheel(tmp_path):
    """A bone of length 50 that turns one and a half times in 2 s, on a parent at (0, 120)."""
    project = minimal(tmp_path)
    project.edit("/rig/bones/-", {"name": "spoke", "parent": "box", "length": 50, "rotation": 90})
    tracks = [
        track("bone", "spoke", "rotate", (0, [0]), (2, [540])),
        track("slot", "box", "attachment", (0, "box"), (1, None)),
    ]
    project.edit("/motion/animations/spin", {"duration": 2, "tracks": tracks})
    return project


def measured(cli, project, *arguments):
    assert cli("build", *project.save(), "--out", project.out).code == 0
    outcome = cli("measure", project.out, *arguments, "--json")
    assert outcome.code == 0, outcome.out
    return outcome.json["result"]


def test_a_turning_tip_has_the_travel_speed_and_angles_of_its_circle(cli, wheel):
    result = measured(cli, wheel, "spoke:tip", "--animation", "spin", "--fps", 3)
    [tip] = result["points"]
    assert result["times"] == pytest.approx([step / 3 for step in range(7)], abs=1e-4)
    assert tip["x"]["values"] == pytest.approx([0, -50, 0, 50, 0, -50, 0], abs=0.01)
    assert (tip["y"]["min"], tip["y"]["minTime"]) == pytest.approx((70, 2 / 3), abs=0.01)
    assert tip["travel"] == pytest.approx(3 * math.pi * 50, rel=0.001)
    assert tip["speed"]["max"] == pytest.approx(1.5 * math.pi * 50, rel=0.002)
    assert (tip["angle"]["min"], tip["angle"]["max"]) == pytest.approx((90, 630), abs=0.01)
    assert (tip["bend"]["min"], tip["bend"]["max"]) == pytest.approx((0, 540), abs=0.01)


def test_ranges_do_not_depend_on_the_rows(cli, wheel):
    [box] = measured(cli, wheel, "box", "--animation", "bob", "--time", 1, "--time", 0)["points"]
    assert box["y"] == {"min": 120, "minTime": 0, "max": 160, "maxTime": 0.5, "values": [120, 120]}
    assert box["travel"] == pytest.approx(80)


def test_a_mirrored_figure_bends_as_its_keys_say(cli, wheel):
    wheel.edit("/rig/bones/0/scaleX", -1)
    [spoke] = measured(cli, wheel, "spoke", "--animation", "spin", "--time", 0.1)["points"]
    assert (*spoke["bend"]["values"], *spoke["angle"]["values"]) == pytest.approx((27, 63), abs=0.01)


def test_distances_between_every_form_of_point(cli, wheel):
    pairs = ("spoke:10,5", "0,0"), ("box:center", "spoke:tip"), ("root", "-3,4")
    result = measured(cli, wheel, *(word for pair in pairs for word in ("--between", *pair)))
    found = [each["distance"]["values"][0] for each in result["distances"]]
    assert found == pytest.approx([math.hypot(5, 130), 50, 5], abs=1e-3)


def test_a_slot_is_nowhere_while_it_is_empty(cli, wheel):
    [box] = measured(cli, wheel, "box:center", "--animation", "spin", "--fps", 1)["points"]
    assert (box["y"]["values"], box["angle"]) == ([120, None, None], None)


def test_counts_are_what_is_drawn(cli, tmp_path):
    counts = measured(cli, creature(tmp_path))["counts"]
    arm = {"slot": "arm", "attachment": "arm", "vertices": 4, "triangles": 2, "influences": 1}
    assert (counts["bones"], counts["slots"], counts["meshes"][-1]) == (8, 5, arm)
    setup = counts["drawn"][0]
    assert setup["triangles"] == sum(each["triangles"] for each in counts["meshes"]) + 2 * 2
    assert [each["animation"] for each in counts["drawn"]] == [None, "wave", "nod"]


def test_text_has_the_same_numbers(cli, wheel):
    assert measured(cli, wheel)["counts"]["drawn"][1]["bounds"] == [-20, 110, 20, 170]
    assert "bob 1 1 4 2 -20 110 20 170" in " ".join(cli("measure", wheel.out).out.split())
    assert "160 at 0.5" in cli("measure", wheel.out, "box", "--animation", "bob").out


@pytest.mark.parametrize(
    ("arguments", "fixes"),
    [
        ("spok bx:center", ['did you mean "spoke"?', 'did you mean "box"?']),
        ("box --animation bob --time 1.5 --time nan", ["give 0 to 1, in seconds"] * 2),
        ("box --animation bob --time 0 --fps 3", ["give one of them"]),
        ("box --animation bob --fps 0", ["give a rate above 0, and at most 100000"]),
        ("box --time 1", ['add --animation with one of "bob", "spin"']),
        ("--animation bob --fps 3", ["name a bone after BUILD"]),
    ],
)
def test_every_mistake_is_reported_with_its_fix(cli, wheel, arguments, fixes):
    measured(cli, wheel)
    outcome = cli("measure", wheel.out, *arguments.split(), "--json")
    assert (outcome.code, [each["fix"] for each in outcome.json["findings"]]) == (2, fixes)
