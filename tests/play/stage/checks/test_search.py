import pytest

from bonesmith.formats.stage.script import read_script
from bonesmith.play.stage.checks.search import Search
from bonesmith.stage import JUMP, RIGHT, World, check_scene, parse_scene
from support.stage_levels import explore, jumble, tower
from support.stages import scene_text


def replayed(scene, inputs):
    world = World(scene)
    return [(event.name, event.entity) for keys in read_script(inputs) for event in world.step(keys)]


@pytest.mark.parametrize("seed", range(3, 8))
def test_it_reaches_every_floor_that_mashing_keys_does_and_its_routes_replay(seed):
    text = jumble(seed)
    floors = sorted(explore(parse_scene(text), 60))
    for column, row in (min(floors, key=lambda cell: cell[::-1]), floors[-1]):
        scene = parse_scene(f"{text}entity kind=goal at={column},{row} hw=1 hh=2")
        assert ("won", 1) in replayed(scene, check_scene(scene).routes[0].inputs)
    scene = parse_scene(text)
    search = Search(scene, World(scene).player, []).run(200_000, everywhere=True)
    assert floors and search.stood >= set(floors)


def test_each_rescue_of_a_tower_is_made_by_its_route():
    scene = parse_scene(tower(0, width=60, floors=4))
    checked = check_scene(scene)
    assert (checked.reach, checked.findings) == ("pass", [])
    for route in checked.routes[1:]:
        assert ("rescue", route.id) in replayed(scene, route.inputs)


def wins_by_some_jump(scene):
    for take_off in range(70):
        world = World(scene)
        for frame in range(180):
            world.step(RIGHT | JUMP if frame >= take_off else RIGHT)
        if world.status == "won":
            return True
    return False


@pytest.mark.parametrize("gravity", [1200, 1800, 2600])
def test_the_widest_gap_that_it_passes_is_the_widest_that_can_be_jumped(gravity):
    verdicts = []
    for gap in range(3, 7):
        picture = f"P{'.' * (gap + 6)} ####{'.' * gap}###"
        lines = f"scene gravity={gravity}", "set lives=1", f"entity kind=goal at={gap + 6},0"
        scene = parse_scene(scene_text(picture, *lines))
        verdicts.append(check_scene(scene).reach)
        assert verdicts[-1] == ("pass" if wins_by_some_jump(scene) else "fail")
    assert set(verdicts) == {"pass", "fail"}
