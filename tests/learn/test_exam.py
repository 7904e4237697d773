"""The exam passes a solution to each task, and fails what only comes near."""

import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

import bonesmith
from bonesmith.base.findings import Refused
from bonesmith.judge.overlay import INK
from bonesmith.learn.exam.bars import Bar, Reading, marked
from bonesmith.learn.exam.figure import rebuilt
from bonesmith.learn.exam.grading import grade
from bonesmith.learn.exam.paper import FOLDERS, TASKS, start
from bonesmith.learn.exam.picture import moments
from bonesmith.learn.exam.tasks.wave import strokes
from bonesmith.learn.exam.wren import motion_spec, named, rig_spec, write_project
from bonesmith.learn.guide.pages import page
from support.exam_solutions import SOLUTIONS, editing, track, tracks_of


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    start(folder)
    return folder


@pytest.fixture(scope="module")
def solved(blank, tmp_path_factory):
    """Gives a task's solved folder, which is shared."""
    exam = tmp_path_factory.mktemp("solved")

    def folder_of(task):
        folder = exam / FOLDERS[task]
        if not folder.exists():
            SOLUTIONS[task](shutil.copytree(blank / FOLDERS[task], folder))
        return folder

    return folder_of


def statuses(task, folder, *names):
    """Measures only as far as these lines."""
    figure, findings = rebuilt(folder, folder / "rebuilt")
    assert figure, findings
    found = {}
    for reading in TASKS[task].measure(figure):
        found[reading.bar.name] = marked(reading.bar, reading).status
        if found.keys() >= set(names):
            break
    return {name: found.get(name) for name in names}


@pytest.mark.parametrize("task", TASKS)
def test_a_solution_passes_every_line_of_its_brief(cli, solved, task):
    folder = solved(task)
    outcome = cli("exam", "grade", folder, "--json")
    assert (outcome.code, outcome.codes) == (0, [])
    (graded,) = outcome.json["result"]["tasks"]
    assert graded["passed"]
    assert Image.open(graded["picture"]).width > 600
    rows = [
        row.split(" | ") for row in (folder / "brief.md").read_text().splitlines() if row.startswith("| `")
    ]
    assert [(row[0][3:-1], row[2][:-2]) for row in rows] == [
        (each["name"], each["bar"]) for each in graded["lines"]
    ]


def scale_keys(motion, animation, bone, factor):
    for each in tracks_of(motion, animation, bone):
        for key in each["keys"]:
            key["v"] = [value * factor for value in key["v"]]


def one_key(motion, animation, value, **target):
    motion["animations"][animation]["tracks"].append(target | {"keys": [{"t": 0, "v": value}]})


def springs(rig, word, **fields):
    for each in rig["constraints"]:
        if word in each["name"]:
            each |= fields


def no_mouth_and_a_glued_head(rig, _):
    named(rig["slots"], "mouth")["attachment"] = None
    named(rig["bones"], "head")["name"] = "skull"
    for section in ("bones", "slots", "skins"):
        text = json.dumps(rig[section])
        for key in ("parent", "bone"):
            text = text.replace(f'"{key}": "head"', f'"{key}": "skull"')
        rig[section] = json.loads(text)
    rig["bones"].append({"name": "head", "parent": "neck"})


def a_low_elbow_and_no_steps(rig, motion):
    named(rig["bones"], "forearm_r")["x"] += 45
    motion["animations"]["walk"] = {"duration": 1, "tracks": [track("head", {0: 0, 0.5: 3, 1: 0})]}


def a_sideways_arm(_, motion):
    scale_keys(motion, "wave", "forearm_l", 0.2)


def a_hand_behind_the_head_that_stays_up(_, motion):
    scale_keys(motion, "wave", "upper_arm_l", 1.6)
    tracks_of(motion, "wave", "upper_arm_l")[0]["keys"][-1]["v"] = [130]


def a_jump_for_a_wave(_, motion):
    motion["animations"]["wave"]["tracks"] = [track("root", {0: 0, 1.2: 400, 2.4: 0}, "translatey")]


def a_long_arm_and_a_faded_body(_, motion):
    one_key(motion, "wave", [1.5], bone="upper_arm_l", property="scalex")
    one_key(motion, "wave", [1, 1, 1, 0], slot="torso", property="rgba")


def a_larger_figure(rig, _):
    named(rig["bones"], "root").update(scaleX=1.1, scaleY=1.1)


def other_art(rig, _):
    rig["skins"]["default"]["hand_l"]["hand_l"]["image"] = "hand_r.png"


def a_hidden_hand(rig, _):
    named(rig["slots"], "hand_l")["attachment"] = None


def a_hand_half_way_home_and_an_arm_behind(rig, _):
    rig["skins"]["default"]["hand_l"]["hand_l"]["x"] = 42
    rig["slots"].insert(0, rig["slots"].pop(rig["slots"].index(named(rig["slots"], "arm_r"))))


def a_deleted_spring_and_track(rig, motion):
    rig["constraints"].remove(named(rig["constraints"], "cowlick"))
    motion["animations"]["walk"]["tracks"].remove(tracks_of(motion, "walk", "upper_arm_r")[0])


def a_waived_pop(_, motion):
    tracks_of(motion, "dance", "chest")[0].update(track("chest", {0: 0, 8: 10}), repeat=1)
    motion["waive"] = [{"code": "M04", "target": "chest", "why": "meant"}]
    motion["animations"]["dance"]["loop"] = False


def keys_for_springs(rig, motion):
    rig["constraints"] = [each for each in rig["constraints"] if "_link" not in each["name"]]
    motion["animations"]["walk"]["tracks"].append(track("ponytail_link1", {0: -15, 0.5: 15, 1: -15}))


def a_swinging_board(rig, _):
    rig["constraints"] = [
        each for each in rig["constraints"] if not each["name"].endswith(("link1", "link2"))
    ]


def loose_springs_and_a_wilder_walk(rig, motion):
    springs(rig, "_link", damping=0.995)
    springs(rig, "ponytail_link0", x=1, y=1)
    scale_keys(motion, "walk", "chest", 3)


def off_the_beat(_, motion):
    tracks_of(motion, "dance", "hip")[0].update(
        track("hip", {0: -14, 0.25: -26, 0.7: -6, 1: -14}, "translatey")
    )


def a_bobbing_puppet(_, motion):
    tracks_of(motion, "dance", "hip")[0]["bone"] = "root"
    scale_keys(motion, "dance", "hip", 0.2)
    scale_keys(motion, "dance", "upper_arm_r", 0.1)
    scale_keys(motion, "dance", "forearm_r", 0.1)


def hands_always_up(_, motion):
    scale_keys(motion, "dance", "forearm_r", -1.5)
    for bone in ("upper_arm_l", "upper_arm_r"):
        tracks_of(motion, "dance", bone)[0].update(track(bone, {0: 100, 4: 110, 8: 100}))


NEAR_MISSES = [
    ("rig", no_mouth_and_a_glued_head, ["layers", "carried"]),
    ("rig", a_low_elbow_and_no_steps, ["picture", "joints", "stride"]),
    ("wave", a_sideways_arm, ["upright", "strokes"]),
    ("wave", a_hand_behind_the_head_that_stays_up, ["seen", "rest"]),
    ("wave", a_jump_for_a_wave, ["raised", "feet"]),
    ("wave", a_long_arm_and_a_faded_body, ["shown", "shape"]),
    ("wave", a_larger_figure, ["art", "place"]),
    ("wave", other_art, ["art"]),
    ("repair", a_hidden_hand, ["parts"]),
    ("repair", a_hand_half_way_home_and_an_arm_behind, ["place", "order"]),
    ("repair", a_deleted_spring_and_track, ["working", "walk"]),
    ("soft", keys_for_springs, ["ponytail swing", "scarf_tail swing"]),
    ("soft", a_swinging_board, ["ponytail bend", "scarf_tail bend"]),
    ("soft", loose_springs_and_a_wilder_walk, ["body", "roots", "settles"]),
    ("dance", off_the_beat, ["timing"]),
    ("dance", a_bobbing_puppet, ["sway", "knees", "grounded", "hands", "accent", "elbows"]),
    ("dance", hands_always_up, ["contrast", "seen"]),
    ("dance", a_waived_pop, ["lint"]),
]


@pytest.mark.parametrize(
    ("task", "edit", "lines"), NEAR_MISSES, ids=[each[1].__name__ for each in NEAR_MISSES]
)
def test_a_near_miss_fails(solved, tmp_path, task, edit, lines):
    folder = shutil.copytree(solved(task), tmp_path / "task")
    with editing(folder) as specs:
        edit(*specs)
    assert statuses(task, folder, *lines) == dict.fromkeys(lines, "FAIL")


def test_the_guides_accent_on_the_dance_preset_passes(blank, tmp_path):
    folder = shutil.copytree(blank / FOLDERS["dance"], tmp_path / "task")
    bonesmith.animate(
        "dance", folder / "rig.json", folder / "motion.json", bpm=100, beats=8
    ).raise_if_failed()
    turns = re.findall(r"(-?\d+) on `(upper_arm_.)`", page("dance"))
    with editing(folder) as (_, motion):
        for turn, bone in turns:
            keys = tracks_of(motion, "dance", bone)[0]["keys"]
            assert [(key["t"], key.get("ease")) for key in keys[:-1]] == [(beat, "sine") for beat in range(8)]
            keys[6]["v"] = [int(turn)]
    lines = {line.name: line for line in grade(TASKS["dance"], folder)[0].lines}
    assert [name for name, line in lines.items() if line.status != "PASS"] == []
    assert lines["contrast"].value < 25


def test_the_guides_springs_bend_a_chain_of_two_with_room_to_spare(solved, tmp_path):
    folder = shutil.copytree(solved("soft"), tmp_path / "task")
    stated = re.findall(r"at (?:inertia )?([\d.]+) and (?:strength )?(\d+) to (\d+)", page("soft"))
    with editing(folder) as (rig, _):
        for slot, (inertia, *strengths) in zip(("ponytail", "scarf_tail"), stated, strict=True):
            last = named(rig["bones"], f"{slot}_link2")
            rig["bones"].remove(last)
            rig["constraints"].remove(named(rig["constraints"], last["name"]))
            rig["skins"]["default"][slot][slot]["generator"]["bones"].pop()
            named(rig["bones"], f"{slot}_link1")["length"] += last["length"]
            for link, strength in enumerate(strengths):
                springs(rig, f"{slot}_link{link}", inertia=float(inertia), strength=int(strength))
    graded, _ = grade(TASKS["soft"], folder)
    assert graded.passed
    assert all(line.value > 1.4 * line.least for line in graded.lines if line.name.endswith("bend"))


def test_the_dances_picture_has_each_beat_beside_its_off_beat():
    assert [row / 36 for row in moments(TASKS["dance"], 8 * 36)] == [0, 0.5, 1, 1.5, 5, 5.5, 6, 6.5]


def test_a_tips_path_leaves_its_stiff_one_only_if_it_swings(blank, solved, tmp_path):
    def stiff_path_shown(source, name):
        graded, _ = grade(TASKS["soft"], shutil.copytree(source, tmp_path / name))
        pixels = np.asarray(Image.open(graded.picture).convert("RGB"), int)
        close_up = pixels[-400:, -200:]
        return int((np.abs(close_up - INK).max(axis=2) < 12).sum())

    assert stiff_path_shown(blank / FOLDERS["soft"], "stiff") < 10
    assert stiff_path_shown(solved("soft"), "soft") > 50


def test_a_rig_may_choose_its_own_origin_and_scale(tmp_path):
    rig = rig_spec()
    named(rig["bones"], "root").update(x=301.3, y=-77.7, scaleX=0.37, scaleY=0.37)
    ribbon = rig["skins"]["default"]["scarf_end"]["scarf_end"]["generator"]
    ribbon["size"] = [0.37 * side for side in ribbon["size"]]
    write_project(tmp_path, rig, motion_spec("walk"))
    lines = "picture", "layers", "joints", "carried", "stride"
    assert statuses("rig", tmp_path, *lines) == dict.fromkeys(lines, "PASS")


def test_no_task_passes_untouched_and_a_build_is_never_trusted(cli, blank, solved, tmp_path):
    exam = shutil.copytree(blank, tmp_path / "exam")
    assert rebuilt(solved("wave"), exam / "2-wave" / "build")[0]
    shutil.rmtree(exam / "5-dance")
    outcome = cli("exam", "grade", exam)
    assert outcome.code == 1
    assert outcome.out.count("EXAM_NOT_HANDED_IN") == 3
    assert 'EXAM_LINE_MISSED: task "soft", line "ponytail swing": 0%, but must be 2 to 15%' in outcome.out
    assert 'did you mean "ankle_target_l"' in outcome.out
    assert outcome.out.endswith("0 of 5 tasks passed.\n")


def test_a_stale_picture_goes_and_a_users_own_stays(blank, tmp_path):
    folder = shutil.copytree(blank / "4-soft", tmp_path / "task")
    with editing(folder) as specs:
        a_hidden_hand(*specs)
    graded, _ = grade(TASKS["soft"], folder)
    assert [line.status for line in graded.lines[:3]] == ["FAIL", "SKIP", "SKIP"]
    assert graded.picture.exists()
    (folder / "rig.json").write_text("{")
    assert not grade(TASKS["soft"], folder)[0].passed
    assert not graded.picture.exists()
    graded.picture.write_text("mine")
    grade(TASKS["soft"], folder)
    assert graded.picture.read_text() == "mine"


def test_starting_again_keeps_a_journal(blank, tmp_path):
    exam = shutil.copytree(blank, tmp_path / "exam")
    (exam / "2-wave" / "journal.md").write_text("notes")
    with pytest.raises(Refused, match="OUTPUT_NOT_OURS"):
        start(exam)
    assert (exam / "2-wave" / "journal.md").read_text() == "notes"


def test_other_folders_are_refused(cli, tmp_path):
    assert cli("exam", "grade", tmp_path, "--json").codes == ["EXAM_NOT_A_TASK"]
    assert cli("exam", "grade", tmp_path / "absent").code == 2
    (tmp_path / "task.json").write_text('{"spec": "bonesmith-task/1", "task": "wav"}')
    outcome = cli("exam", "grade", tmp_path)
    assert outcome.code == 1
    assert "wave" in outcome.out


@pytest.mark.parametrize(
    ("value", "status"), [(1, "PASS"), (2.004, "PASS"), (2.01, "FAIL"), (0.99, "FAIL"), (np.nan, "FAIL")]
)
def test_a_value_is_judged_as_it_is_printed(value, status):
    bar = Bar("name", "what", "fix", 1, 2)
    assert marked(bar, Reading(bar, value)).status == status


@pytest.mark.parametrize(
    ("values", "count"), [([0, 5, 0, 5], 3), ([0, 3, 6, 9], 1), ([0, 2, 0, 2], 0), ([2, 0, 4, 3, 5, 1], 2)]
)
def test_a_stroke_turns_back_and_goes_far_enough(values, count):
    assert strokes(np.array(values, float), 3) == count
