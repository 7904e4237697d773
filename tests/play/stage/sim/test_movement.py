"""How the player moves."""

import pytest

from bonesmith.stage import ONE
from support.stages import TILE, play, track, world_of

OPEN = "............ " * 5 + "P........... ############"
LADDER = "..... ##T## ..H.. ..H.. .PH.. #####"
CLIFF = "......... " * 4 + "P........ ##....... " + "......... " * 6


def test_it_gathers_speed_and_stops():
    world = world_of(OPEN)
    speeds = track(world, "right:8 wait:5", lambda: world.player.vx / ONE)
    assert speeds == [0.5, 1, 1.5, 2, 2.5, 3, 3, 3, 2.25, 1.5, 0.75, 0, 0]
    assert (world.player.state, world.view().state_frames(world.player)) == ("idle", 1)


def height(script):
    world = world_of(OPEN)
    return (6 * TILE - min(track(world, script, lambda: world.player.y))) / ONE


def test_a_held_jump_reaches_its_height_and_a_tap_much_less():
    assert height("jump:60") == pytest.approx(80, abs=1)
    assert 10 < height("jump:2 wait:58") < 32


def test_holding_jump_jumps_once_and_passes_through_its_states():
    world = world_of(OPEN)
    states = track(world, "jump:120", lambda: world.player.state)
    assert [now for before, now in zip([None, *states], states, strict=False) if now != before] == [
        "jump",
        "fall",
        "idle",
    ]


@pytest.mark.parametrize(("late", "jumps"), [(0, True), (5, True), (6, False)])
def test_a_jump_just_after_an_edge_still_works(late, jumps):
    world = world_of(CLIFF)
    while world.player.grounded:
        play(world, "right")
    assert ("jump" in play(world, f"wait:{late} jump:2")) == jumps


@pytest.mark.parametrize(("early", "jumps"), [(3, 2), (12, 1)])
def test_a_jump_just_before_landing_is_remembered(early, jumps):
    world = world_of(OPEN)
    flight = track(world, "jump:60 wait", lambda: world.player.grounded).index(True)
    assert play(world, f"jump:{flight - early - 1} wait jump:20").count("jump") == jumps


def test_a_ledge_holds_only_from_above_and_can_be_dropped_through():
    world = world_of("... ... ... === .P. ###")
    play(world, "jump:60")
    assert (world.player.y, world.player.grounded) == (3 * TILE, True)
    play(world, "down:5 down+jump:40 down down+jump:5")
    assert world.player.y <= 5 * TILE
    play(world, "wait:60")
    assert world.player.y == 5 * TILE


@pytest.mark.parametrize(("hh", "passes"), [(15, True), (15.9, True), (16, False), (17, False)])
def test_an_actor_as_tall_as_a_gap_does_not_fit_it(hh, passes):
    world = world_of("..... ..#.. ..... #####", f"entity kind=player at=0,2 hh={hh}")
    play(world, "right:90")
    assert (world.player.x > 3 * TILE) == passes


@pytest.mark.parametrize(
    ("key", "field", "end"), [("vx=99999", "x", 5 * TILE - 10 * ONE), ("vy=99999", "y", 2 * TILE)]
)
def test_no_speed_passes_through_a_tile(key, field, end):
    world = world_of(".....#.... .....#.... =====#.... ..........", f"entity at=0,0 beh=solid {key}")
    play(world, "wait:2")
    assert getattr(world.entities[0], field) == end


def test_a_ladder_draws_it_to_the_middle_and_leads_through_the_floor_both_ways():
    world = world_of(LADDER)
    play(world, "right:5 wait:5")
    assert world.player.x < 2 * TILE
    play(world, "up:10")
    assert (world.player.state, world.player.x) == ("climb", 2.5 * TILE)
    hanging = world.player.y
    play(world, "wait:20")
    assert world.player.y == hanging
    play(world, "up:80")
    assert (world.player.y, world.player.state) == (TILE, "idle")
    play(world, "right:5 wait:5 down:90")
    assert (world.player.x, world.player.y, world.player.state) == (2.5 * TILE, 5 * TILE, "idle")


def test_it_can_jump_or_step_off_a_ladder():
    for leave in ("right:25", "right+jump:25"):
        world = world_of(LADDER)
        play(world, f"right:10 up:10 {leave} wait:40")
        assert (world.player.y, world.player.grip, world.player.x > 3 * TILE) == (5 * TILE, "", True)


def test_an_upside_down_ladder_ends_at_the_slab():
    world = world_of("..... ##### ..H.. ..H.. .PT.. #####")
    play(world, "right:10 up:200")
    assert world.player.y == 2 * TILE + 30 * ONE + 1


@pytest.mark.parametrize(
    "picture",
    [
        "............ .---------.. ............ .P.......... ##.......###",
        "............ .---........ ....---..... .P.....---.. ##.......... ............ .........###",
    ],
)
def test_a_cable_carries_it_over_a_pit(picture):
    world = world_of(picture)
    assert "ride" in play(world, "jump:20")
    assert world.player.state == "ride"
    assert "die" not in play(world, "wait:120")
    assert (world.player.state, world.player.x > 9 * TILE) == ("idle", True)


def test_down_lets_go_of_a_cable_and_a_pit_costs_a_life():
    world = world_of("............ .---------.. ............ .P.......... ##.......###")
    events = play(world, "jump:40 down:10 wait:150")
    assert (events[-2:], world.lives, world.player.x) == (["die", "respawn"], 2, 1.5 * TILE)


@pytest.mark.parametrize("tile", [8, 16, 64])
def test_the_defaults_follow_the_size_of_a_tile(tile):
    world = world_of("...... ...... ...... ..#### P.#### ######", f"scene tile={tile}")
    play(world, "right+jump:40 right:60")
    assert world.player.y == 3 * tile * ONE
