import json
import re
import typing
from pathlib import Path

import pytest

import bonesmith
from bonesmith.author.parts.naming import Role
from bonesmith.jobs.guide import guide
from bonesmith.learn.catalogue import catalogue
from bonesmith.learn.guide import fields, pages
from bonesmith.learn.guide.pages import TOPICS, page, whole
from bonesmith.learn.skills.install import skills
from support.examples import run_examples


def measured(point, animation, **options):
    return bonesmith.measure("build", [point], animation=animation, **options).result["points"][0]


def lints_clean(animation):
    assert bonesmith.lint("build", animation=animation).findings == []


def waves_overhead():
    assert measured("hand_l", "wave")["y"]["max"] > measured("upper_arm_l", "wave")["y"]["max"]


def reaches_the_pixel():
    hand = measured("hand_l", "point", times=[0.8])
    assert [*hand["x"]["values"], *hand["y"]["values"]] == pytest.approx([-209 + 370, 785 - 260], abs=0.5)
    lints_clean("point")


def dips_on_each_beat():
    hip = measured("hip", "groove", fps=4)["y"]
    assert hip["values"][::2] == [hip["min"]] * 9
    assert min(hip["values"][1::2]) > hip["min"] + 15
    lints_clean("groove")


def swings_the_tail():
    bend = measured("tail_2", "walk")["bend"]
    assert bend["max"] - bend["min"] > 5
    lints_clean("walk")


def takes_the_corrections():
    bonesmith.build_parts("hero.psd", "hero").raise_if_failed()
    springs = [each["name"] for each in json.loads(Path("hero/rig.json").read_bytes())["constraints"]]
    assert any("ponytail" in name for name in springs)
    assert not any("cowlick" in name for name in springs)


OUTCOMES = {
    "layers": takes_the_corrections,
    "presets": waves_overhead,
    "motion": reaches_the_pixel,
    "keying": lambda: lints_clean("hail"),
    "dance": dips_on_each_beat,
    "soft": swings_the_tail,
}


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.usefixtures("wren_folder")
def test_every_example_runs_and_does_what_it_says(topic, cli, monkeypatch):
    run_examples(page(topic), cli, monkeypatch)
    if topic in OUTCOMES:
        OUTCOMES[topic]()


@pytest.mark.usefixtures("wren_folder")
def test_the_table_of_signs_is_true():
    # The bone, its turn, and the axis and direction in which its tip must go. Wren faces +x.
    claims = [
        ("upper_arm_r", 30, "x", 1),
        ("thigh_r", 30, "x", 1),
        ("forearm_r", 30, "x", 1),
        ("shin_r", -30, "x", -1),
        ("chest", -30, "x", 1),
        ("head", -30, "x", 1),
        ("foot_r", 30, "y", 1),
    ]
    rig = json.loads(Path("rig.json").read_bytes()) | {"constraints": []}
    animations = {}
    for bone, turn, *_ in claims:
        keys = [{"t": 0, "v": [0]}, {"t": 1, "v": [turn]}]
        animations[bone] = {"duration": 1, "tracks": [{"bone": bone, "property": "rotate", "keys": keys}]}
    motion = {"spec": "rigc-motion/1", "archetype": "wren", "animations": animations}
    Path("rig.json").write_text(json.dumps(rig))
    Path("motion.json").write_text(json.dumps(motion))
    bonesmith.build("rig.json", "motion.json", "build").raise_if_failed()
    for bone, _, axis, direction in claims:
        before, after = measured(f"{bone}:tip", bone, times=[0, 1])[axis]["values"]
        assert (after - before) * direction > 10, bone


def test_the_guide_is_short_and_lists_every_page():
    assert len(whole().encode()) < 30_000
    assert {path.stem for path in Path(pages.__file__).with_name("topics").iterdir()} == set(TOPICS)


def test_no_topic_hides_a_code():
    topics = {each["name"].upper() for each in guide().result["topics"]}
    assert topics.isdisjoint(each.code for each in catalogue())


def test_the_commands_topics_and_codes_named_in_prose_exist(cli):
    text = "\n".join([whole(), *skills().values()])
    for mention in set(re.findall(r"`bonesmith ([^`]+)`", text)):
        words = [word for word in mention.split() if not word.startswith("--")]
        outcome = cli(*words) if words[0] == "guide" else cli(*words, "--help")
        assert outcome.code == 0, mention
        assert all(flag in outcome.out for flag in re.findall(r"--[\w-]+", mention)), mention
    assert all(guide(code).ok for code in set(re.findall(r"\b(?:M\d\d|[A-Z]+_[A-Z_]+)\b", text)))


def test_the_roles_named_are_those_that_parts_takes():
    listed = re.search(r"They are (.*?)\.", page("layers"))[1]
    assert set(re.findall(r"`(\w+)`", listed)) == set(typing.get_args(Role))


def test_with_no_topic_it_prints_the_start_and_the_topics(cli):
    text = cli("guide").out
    assert text.startswith(page("start"))
    assert all(f"\n  {name} " in text for name in [*list(TOPICS)[1:], "all", "codes", "fields"])
    assert (
        cli("guide", "--json").json["result"]["codes"]
        == cli("guide", "codes", "--json").json["result"]["codes"]
    )


def test_a_topic_is_printed_as_written(cli):
    assert cli("guide", "Dance").out == page("dance") + "\n"
    assert cli("guide", "dance", "--json").json["result"] == {"topic": "dance", "text": page("dance")}
    assert cli("guide", "all").out == whole() + "\n"


def test_codes_are_listed_and_found_by_number(cli):
    assert "A20_MESH_WEIGHTS_COHERENT" in cli("guide", "codes").out
    assert guide("m02").result["code"] == "M02_SEAM_OPENS"


def test_each_object_of_the_specs_has_a_table_of_fields():
    assert "| `damping` |" in guide("fields.Physics").text
    listed = set(re.findall(r"\w+", guide("fields").text.lower()))
    assert all(name in listed and "| Field |" in table for name, table in fields.tables().items())


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ("cordinates", '"coordinates"'),
        ("physics", "guide fields.physics"),
        ("wave", "guide presets"),
        ("fields.physic", '"fields.physics"'),
        ("fields.generator", "fields.auto"),
        ("fields.", "guide fields"),
        ("json_sintax", '"JSON_SYNTAX"'),
        ("../../zzz", "guide codes"),
    ],
)
def test_an_unknown_topic_is_pointed_to_a_real_one(cli, wrong, advice):
    outcome = cli("guide", wrong, "--json")
    assert (outcome.code, outcome.codes) == (2, ["USAGE"])
    assert advice in outcome.json["findings"][0]["fix"]
