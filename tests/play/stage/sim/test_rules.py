"""Enemies, health, and winning."""

import pytest

from support.stages import TILE, play, track, world_of

HALL = "............ ............ ............ P........... ############"


@pytest.mark.parametrize("floor", ["#......# ########", "........ .######.", "^......^ ########"])
def test_a_patrol_turns_at_a_wall_an_edge_or_fire(floor):
    world = world_of(floor, "entity kind=enemy at=3,0")
    guard = world.entities[0]
    path = track(world, "wait:600", lambda: guard.x)
    assert (min(path), max(path), guard.y, guard.hp) == (TILE + guard.hw, 7 * TILE - guard.hw, TILE, 2)


def test_a_flyer_patrols_its_range_in_the_air():
    world = world_of(HALL, "entity kind=flyer at=6,0 range=64")
    path = track(world, "wait:400", lambda: (world.entities[1].x / TILE, world.entities[1].y))
    assert (min(path), max(path)) == ((4.5, TILE), (8.5, TILE))


@pytest.mark.parametrize(("row", "hurt"), [("P.......", True), ("P.#.....", False)])
def test_a_chaser_comes_for_what_it_sees(row, hurt):
    world = world_of(f"{row} ########", "entity kind=enemy at=5,0 beh=chase")
    assert ("hurt" in play(world, "wait:200")) == hurt
    assert (world.entities[1].x < 5 * TILE) == hurt


def test_a_hit_knocks_back_and_then_spares_the_player():
    world = world_of(HALL, "entity kind=hazard at=3,3")
    while "hurt" not in play(world, "right"):
        pass
    struck = world.player.x
    play(world, "right:12")
    assert (world.player.state, world.player.x < struck - TILE // 2) == ("hurt", True)
    assert "hurt" not in play(world, "right:70")
    assert (world.player.hp, world.player.x > 4 * TILE) == (4, True)


def test_fire_burns_all_but_the_fireproof():
    world = world_of("^^ ##", "entity kind=crate at=0,0", "entity kind=crate at=1,0 beh=fireproof")
    assert play(world, "wait:100").count("burn") == 2
    assert [each.id for each in world.entities] == [2]


def test_shots_kill_score_and_drop():
    world = world_of(HALL, "entity kind=enemy at=6,3 beh=none drop=medkit")
    events = play(world, "fire:14")
    assert (events, world.player.state) == (["shoot", "shoot"], "shoot")
    play(world, "wait:100")
    assert (world.score, [each.kind for each in world.entities]) == (100, ["player", "medkit"])


def test_a_fast_shot_hits_the_nearest_and_not_what_is_behind_a_wall():
    crates = [f"entity kind=crate at={column},0" for column in (6, 4, 2)]
    world = world_of("P....#. #######", "prefab bullet speed=90000 damage=2", *crates)
    for left in ([2, 2, 0], [2, 0, 0], [2, 0, 0]):
        play(world, "fire wait:11")
        assert [each.hp for each in world.entities[1:4]] == left


def test_a_gunner_takes_aim_and_spares_its_own_side():
    world = world_of(HALL, "entity kind=gunner at=6,3", "entity kind=crate at=3,3")
    assert (play(world, "wait:20"), world.entities[1].state) == ([], "shoot")
    play(world, "wait:70")
    assert (world.player.hp, world.entities[2].hp) == (4, 2)


def test_a_lifetime_ends_on_its_frame():
    world = world_of(HALL, "entity at=3,0 life=0.5")
    assert track(world, "wait:31", lambda: len(world.entities)).index(1) + 1 == 30


def test_the_goal_opens_when_everyone_is_rescued():
    cast = ("entity kind=goal at=2,3", "entity kind=pickup at=4,3", "entity kind=hostage at=6,3")
    world = world_of(HALL, *cast)
    assert (play(world, "right:80"), world.status) == (["locked", "pickup", "rescue"], "playing")
    assert (play(world, "left:80"), world.status, world.score) == (["won"], "won", 1550)


def test_with_no_goal_the_last_rescue_wins():
    assert play(world_of(HALL, "entity kind=hostage at=2,3"), "right:40") == ["rescue", "won"]


def test_it_comes_back_at_a_checkpoint_until_its_lives_run_out():
    world = world_of("P......... #####.....", "entity kind=checkpoint at=3,0", "set lives=2")
    play(world, "right:70 wait:100")
    assert (world.lives, world.player.x // TILE, world.player.hp) == (1, 2, 5)
    assert play(world, "right:300") == ["die", "lost"]
    assert (world.status, world.lives, world.player.state) == ("lost", 0, "dead")


def test_a_time_limit_loses():
    world = world_of(HALL, "set time_limit=1")
    assert track(world, "wait:61", lambda: world.status).index("lost") + 1 == 60
