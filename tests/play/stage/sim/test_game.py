"""A game's own rules, and what the view may do."""

import shutil
import subprocess
import sys

import pytest

from bonesmith import Misuse, Refused
from bonesmith.stage import ONE, Game
from support.needs import REPOSITORY
from support.stages import TILE, play, world_of

ROOM = "...... ...... ...... P..... ######"


def test_a_game_adds_kinds_behaviours_state_and_events():
    game = Game("springs")
    game.state(bounces=0)

    @game.on_touch("spring", power=5)
    def spring(world, entity, player):
        player.vy = -entity.vars["power"] * ONE
        world.vars["bounces"] += 1
        world.emit("boing", entity)

    game.kind("pad", beh="spring", hh=0.5)
    world = world_of(ROOM, "entity kind=pad at=0,3 power=9", "set bounces=10", game=game)
    assert (play(world, "wait"), world.player.vy, world.vars) == (["boing"], -9 * ONE, {"bounces": 11})
    assert "pad" not in Game().kinds


def test_what_is_spawned_first_acts_on_the_next_frame():
    game, acted = Game(), []

    @game.behaviour("split")
    def split(world, entity):
        acted.append((world.frame, entity.id))
        world.remove(entity)
        for _ in range(2):
            world.spawn("cell", entity.x, entity.y)

    world = world_of(". #", "prefab cell beh=split", "spawn cell at=0,0", game=game)
    play(world, "wait:2")
    assert (acted, [each.id for each in world.entities]) == ([(1, 1), (2, 2), (2, 3)], [4, 5, 6, 7])


def test_a_snapshot_holds_tiles_and_the_order_of_vars():
    world = world_of(ROOM, "entity kind=prop at=0,3")
    before = world.snapshot()
    world.set_tile(2, 3, "#")
    world.vars |= {"b": 1, "a": 2}
    walled = world.snapshot()
    assert world.touching(world.player) == [world.find("prop")]
    for snapshot, blocked in ((before, False), (walled, True)):
        world.restore(snapshot)
        play(world, "right:60")
        assert (world.player.x < 2 * TILE) == blocked
    assert (list(world.vars), world.view().tile(2, 3)) == (["b", "a"], "#")


@pytest.mark.parametrize("value", [0.5, 1 << 70, None])
def test_what_is_not_an_integer_is_refused_on_its_frame(value):
    game = Game()
    game.system(lambda world: world.frame == 3 and setattr(world.player, "heal", value))
    with pytest.raises(Refused, match='STATE_NOT_INTEGER: at frame 3, heal of entity 1 \\("player"\\)'):
        play(world_of(ROOM, game=game), "wait:9")


@pytest.mark.parametrize(
    "call",
    [
        lambda: Game().kind("bat", like="flier2"),
        lambda: Game().kind("bat", beh="flap"),
        lambda: Game().behaviour("Hop"),
        lambda: Game().behaviour("hop", hp=1),
        lambda: Game().state(alarm=0.5),
        lambda: world_of(ROOM).spawn("ghost", 0, 0),
        lambda: world_of(ROOM).set_tile(9, 9, "#"),
        lambda: world_of(ROOM).step("right"),
    ],
)
def test_a_wrong_call_is_explained(call):
    with pytest.raises(Misuse, match="USAGE"):
        call()


def test_the_generator_is_splitmix64():
    # The first outputs of the reference implementation for the seed 1234567.
    world = world_of(ROOM, "scene seed=1234567")
    assert [world.rand(1 << 64) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_nothing_in_a_view_can_be_written_and_it_does_not_move_on():
    world = world_of(ROOM, "prefab a art=a.spr")
    view = world.view()
    for holder, name in ((view, "score"), (view.player, "x"), (view.scene, "tile"), (world, "mine")):
        with pytest.raises(AttributeError):
            setattr(holder, name, 1)
    scene = view.scene
    for holder in (
        view.vars,
        view.player.vars,
        view.entities,
        view.tiles,
        scene.rules,
        scene.prefabs["a"].art,
    ):
        with pytest.raises(TypeError):
            holder[0] = 1
    play(world, "right:9")
    assert view.player.x == TILE // 2 < world.player.x


def test_the_import_contract_bites(tmp_path):
    forbidden = ["bonesmith.play.stage.view", "pygame", "time", "datetime", "random", "secrets", "os"]
    package = tmp_path / "bonesmith"
    for folder in ("", "play", "play/puppet", "play/stage", "play/stage/sim", "play/stage/view"):
        (package / folder).mkdir()
        (package / folder / "__init__.py").touch()
    lines = [f"import {name}" for name in (*forbidden, "numpy.random", "bonesmith.helper")]
    (package / "play/stage/sim/cheat.py").write_text("\n".join(lines))
    (package / "helper.py").write_text("import uuid")
    shutil.copy(REPOSITORY / "pyproject.toml", tmp_path)
    program = "from importlinter.cli import lint_imports_command as main; main()"
    command = [sys.executable, "-c", program, "--contract", "synced", "--no-cache"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    for name in (*forbidden, "numpy", "uuid"):
        assert f"is not allowed to import {name}:" in " ".join(done.stdout.split())
