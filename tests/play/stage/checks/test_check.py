import re

import pytest

from bonesmith.base import limits
from bonesmith.play.stage.scenes import PRACTICE
from bonesmith.stage import Game, check_scene, parse_scene
from support.stages import scene_text

GOAL = "entity kind=goal at=1,1"
CORRIDOR = "########## ....##.... ....##.... .......... ##########"
TALL = "entity kind=player at=1,3 hh=17"


def floors(ladder):
    """Two floors, at rows 2 and 7, with `ladder` down column 5 from row 1."""
    rows = [".......", ".......", "#######", *["......."] * 3, ".P.....", "#######"]
    return " ".join(row[:5] + tile + row[6:] for row, tile in zip(rows, "." + ladder, strict=True))


def checked(picture, *lines, game=None):
    return check_scene(parse_scene(scene_text(picture, *lines), game), game)


def only(picture, *lines, game=None):
    (finding,) = checked(picture, *lines, game=game).findings
    return finding


def test_sound_stages_have_no_findings():
    for result in (check_scene(parse_scene(PRACTICE)), checked(floors(".THHHH#"), GOAL)):
        assert (result.reach, result.findings) == ("pass", [])


@pytest.mark.parametrize(
    ("ladder", "fault", "row"),
    [
        (".#HHHT#", "upside down", 6),
        (".#HHHHT", "upside down", 7),
        (".#HHHH#", "dead-ends", 3),
        ("T#HHHH#", "dead-ends", 3),
        (".#...H#", "stops short", 6),
    ],
)
def test_a_bad_ladder_is_named_as_the_one_cause(ladder, fault, row):
    finding = only(floors(ladder), GOAL)
    assert (finding.code, finding.severity, finding.found) == ("SCENE_LADDER", "fail", [5, row])
    assert fault in finding.message and 'cuts off "goal" at 1,1' in finding.message
    assert finding.line == 4 + row and finding.fix.startswith("write T at 5,2 and H from 5,3 down to 5,6")


@pytest.mark.parametrize(
    ("ladder", "severities"),
    [
        (".HHHHHT", ["fail"]),
        (".#HHHH#", ["fail"]),
        (".HHHHH#", ["warn"]),
        (".=HHHH#", ["warn"]),
        (".THH..#", []),
    ],
)
def test_a_ladder_that_cuts_no_route(ladder, severities):
    assert [each.severity for each in checked(floors(ladder)).findings] == severities


def test_a_ladder_that_is_left_sideways_may_end_under_a_floor():
    assert checked("...... ###### ...H.. ###H.. ...H.. ...H.. P..H.. ######").findings == []


@pytest.mark.parametrize("goal", [["entity kind=goal at=8,3"], []])
@pytest.mark.parametrize("hh", [16, 17, 30])
def test_a_low_corridor_is_the_one_cause_and_its_fix_works(goal, hh):
    finding = only(CORRIDOR, f"entity kind=player at=1,3 hh={hh}", *goal)
    assert (finding.code, finding.severity, finding.found) == ("SCENE_CLEARANCE", "fail", [4, 3])
    fixed = re.search(r"hh=\d+", finding.fix)[0]
    assert checked(CORRIDOR, f"entity kind=player at=1,3 {fixed}", *goal).findings == []


def test_a_low_corridor_with_a_way_round_only_warns():
    finding = only(".......... .......... ....##.... .......... ##########", TALL, "entity kind=goal at=8,3")
    assert (finding.code, finding.severity) == ("SCENE_CLEARANCE", "warn")


def test_a_step_under_a_ceiling_is_too_low_though_no_cell_is():
    picture = "########## #####..... .......... .....##### ##########"
    finding = only(picture, TALL, "entity kind=goal at=8,2")
    assert (finding.code, finding.severity) == ("SCENE_CLEARANCE", "fail")


def test_a_shaft_too_narrow():
    finding = only(floors(".THHHH#").replace("P", "."), "entity kind=player at=1,6 hw=17", GOAL)
    assert (finding.code, finding.fix[:11]) == ("SCENE_CLEARANCE", "write hw=15")


def test_two_traps_on_one_route_are_both_named():
    picture = floors(".#HHHH#").replace("P", ".").split()
    picture[3:6] = ["...#.H."] * 3
    findings = checked(" ".join(picture), "entity kind=player at=1,6 hh=17", GOAL).findings
    assert [(each.code, "cuts off" in each.message) for each in findings] == [
        ("SCENE_LADDER", True),
        ("SCENE_CLEARANCE", True),
    ]


@pytest.mark.parametrize("kind", ["player", "goal", "enemy", "pickup"])
def test_an_entity_on_the_floors_row_is_told_once(kind):
    others = [f"entity kind={each} at=0,1" for each in ("player", "goal") if each != kind]
    finding = only("..... ..... #####", f"entity kind={kind} at=3,2", *others)
    assert (finding.code, finding.line, finding.fix[:12]) == ("SCENE_IN_WALL", 1, "write at=3,1")


def test_a_prop_may_be_in_a_wall_and_a_tall_actor_may_not_start_in_a_corridor():
    assert checked("P.. ###", "entity kind=prop at=1,1").findings == []
    finding = only(CORRIDOR, "entity kind=player at=4,3 hh=17")
    assert (finding.code, finding.line) == ("SCENE_CLEARANCE", 1)


def test_a_goal_too_high_names_the_nearest_floor_and_a_higher_jump_reaches_it():
    picture, goal = "..... ...## ...## ...## ...## #####", "entity kind=goal at=4,0"
    finding = only(picture, goal, "entity kind=player at=0,4")
    assert (finding.code, finding.severity, finding.line) == ("SCENE_UNREACHABLE", "fail", 1)
    assert finding.message.endswith("is 2,4")
    assert checked(picture, goal, "entity kind=player at=0,4 jump=130").reach == "pass"


@pytest.mark.parametrize(("rescues", "severity"), [(1, "fail"), (0, "warn")])
def test_a_walled_in_rescue_fails_only_if_needed(rescues, severity):
    lines = f"set rescues={rescues}", "entity kind=hostage at=4,1", GOAL
    assert only("##### P..#. #####", *lines).severity == severity


def test_more_rescues_than_there_are():
    finding = only("... P.. ###", "set rescues=2", "entity kind=hostage at=2,1", GOAL)
    assert (finding.code, finding.line) == ("SCENE_UNREACHABLE", 2)


def test_a_rescue_is_sought_where_it_lands():
    picture = "... " * 8 + "P.. ##."
    assert checked(picture, "entity kind=hostage at=1,0").reach == "pass"
    assert "falls out" in only(picture, "entity kind=hostage at=2,0").message


def test_a_rescue_with_no_way_back_warns():
    picture = "...... P..... ###..# ###..# ###..# ###..# ###..# ######"
    assert "in one life" in only(picture, GOAL, "entity kind=hostage at=4,6").message
    ladder = picture.replace("###..#", "###T.#", 1).replace("###..#", "###H.#")
    assert checked(ladder, GOAL, "entity kind=hostage at=4,6").findings == []


@pytest.mark.parametrize(("cells", "status"), [(5, "pass"), (50, "fail")])
def test_fire_bars_the_way_only_if_it_kills(cells, status):
    wall = "#" * (cells + 4)
    result = checked(f"{wall} P.{'^' * cells}.. {wall}", f"entity kind=goal at={cells + 3},1")
    assert result.reach == status
    assert ["the fire from 2,1" in each.message for each in result.findings] == [True] * (status == "fail")


def test_it_skips_when_a_games_rules_or_its_limit_leave_it_unsure(monkeypatch):
    game = Game()
    game.on_touch("door")(lambda world, entity, player: world.set_tile(3, 1, "."))
    lines = "entity kind=goal at=4,1", "entity at=1,1 beh=door"
    assert only("##### P..#. #####", *lines, game=game).code == "SCENE_UNCHECKED"
    assert checked("##### P.... #####", *lines, game=game).reach == "pass"
    assert (
        "dies" in checked("... P.. ###", "set rescues=1", GOAL, "entity kind=crate at=2,1 drop=hostage").why
    )
    monkeypatch.setattr(limits, "STAGE_SEARCH_FRAMES", limits.Limit("frames", 20))
    assert checked(floors(".THHHH#"), GOAL).why == "the search reached its limit"


def test_the_command_exits_with_90_and_gives_routes_that_sim_plays(cli, tmp_path):
    path = tmp_path / "level.rml"
    path.write_text(scene_text(floors(".#HHHHT"), GOAL))
    assert cli("stage", "scene", path).code == 90
    path.write_text(scene_text(floors(".THHHH#"), GOAL))
    (route,) = cli("stage", "scene", path, "--json").json["result"]["reach"]["routes"]
    assert cli("stage", "sim", path, "--inputs", route["inputs"], "--json").json["result"]["status"] == "won"
