"""What holds on any tiles, whatever is pressed."""

import random
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from bonesmith.play.stage.changes import ChangeWriter, apply_changes, differences
from bonesmith.play.stage.sim.terrain import Terrain
from bonesmith.stage import ONE, World, parse_scene

CAST = ["player", "enemy beh=patrol,chase", "gunner drop=pickup", "flyer beh=chase", "boss", "crate"]
WIDTH, HEIGHT = 14, 10


def walled_in(entity, scene):
    """Worked out from the scene's text, apart from the simulation's own test."""
    size = scene.tile * ONE
    return not entity.hw <= entity.x <= WIDTH * size - entity.hw or any(
        tile == "#" and abs(2 * entity.x - (2 * column + 1) * size) < 2 * entity.hw + size
        for row, tiles in enumerate(scene.tiles)
        if row * size < entity.y and entity.y - 2 * entity.hh < (row + 1) * size
        for column, tile in enumerate(tiles)
    )


@st.composite
def runs(draw):
    """A scene of jumbled tiles and odd sizes and speeds, and keys to play on it."""
    chance = random.Random(draw(st.integers(0, 2**32)))
    tile = draw(st.sampled_from([32, 16, 9]))
    rows = [chance.choices(".#=HT^-", (24, 6, 2, 4, 2, 1, 5), k=WIDTH) for _ in range(HEIGHT - 1)]
    lines = [f"scene tile={tile} gravity={draw(st.sampled_from([1800, 300, 90000]))}", "set lives=99"]
    for kind in CAST:
        column, row = chance.randrange(1, WIDTH - 1), chance.randrange(1, HEIGHT - 1)
        for cleared in rows[row - 1 : row + 1]:
            cleared[column - 1 : column + 2] = "..."
        hw, hh = (chance.randint(2, tile - 1) for _ in range(2))
        speed = chance.choice([60, 180, 500, 5000])
        lines.append(f"entity kind={kind} at={column},{row} hw={hw} hh={hh} speed={speed}")
    scene = parse_scene("\n".join([*lines, "tiles", *map("".join, rows), "#" * (WIDTH - 2) + "..", "end"]))
    presses = draw(st.lists(st.tuples(st.integers(0, 127), st.integers(1, 30)), min_size=12, max_size=25))
    return scene, [keys for keys, frames in presses for _ in range(frames)]


@settings(max_examples=120)
@given(runs())
def test_no_actor_is_ever_inside_a_wall(run):
    scene, script = run
    world = World(scene)
    for keys in script:
        world.step(keys)
        assert not [each for each in world.entities if each.id <= len(CAST) and walled_in(each, scene)]


def history(world, script):
    return [(world.step(keys), world.checksum()) for keys in script]


@settings(max_examples=40)
@given(runs(), st.floats(0, 1))
def test_a_restored_snapshot_continues_identically(run, share):
    scene, script = run
    world, cut = World(scene), int(len(script) * share)
    history(world, script[:cut])
    snapshot = world.snapshot()
    expected = history(world, script[cut:])
    for other in (world, World(scene)):
        other.restore(snapshot)
        assert history(other, script[cut:]) == expected


@settings(max_examples=25)
@given(runs())
def test_the_short_cut_for_walkers_changes_nothing(run):
    scene, script = run
    with patch.object(Terrain, "stroll", lambda terrain, entity: False):
        expected = history(World(scene), script)
    assert history(World(scene), script) == expected


@settings(max_examples=15)
@given(runs())
def test_the_recorded_changes_rebuild_every_frame(run):
    scene, script = run
    world, writer, table = World(scene), ChangeWriter(), {}
    for keys in script:
        apply_changes(table, writer.changes(world.state()))
        assert differences(table, world.state()) == []
        world.step(keys)
