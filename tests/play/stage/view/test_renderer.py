import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bonesmith.base.findings import Misuse, Refused
from bonesmith.formats.stage.script import read_script
from bonesmith.play.stage.sim.kinds import KINDS
from bonesmith.stage import Renderer, World, parse_scene
from support.display import places
from support.puppets import built_creature
from support.stages import scene_text

ROOM = "................ " * 7 + "..P............. ################"
LONG = "." * 90 + " " + "..P".ljust(90, ".") + " " + "#" * 90
MAGENTA, CYAN, LIME = "#ff00ff", "#00ffff", "#00ff00"


def block(name, *rows):
    return "\n".join([f"name {name}", "palette ff00ff 00ffff 00ff00", "rows", *rows, "end", ""])


@pytest.fixture
def drawn(tmp_path):
    (tmp_path / "two.spr").write_text(block("two", "0011", "0011"))
    (tmp_path / "blink.spr").write_text(block("blink_0", "00") + block("blink_1", "11"))
    (tmp_path / "all.spr").write_text(block("a_idle", "00") + block("a_walk_0", "11") + block("a_jump", "22"))
    (tmp_path / "torn.spr").write_text("rows\n00\n")
    Image.new("RGBA", (5, 5), LIME).save(tmp_path / "lime.png")

    def draw(*lines, tiles=ROOM, hero="", keys="", whole=False):
        text = scene_text(tiles, *lines).replace("kind=player at", f"kind=player {hero} at")
        world = World(parse_scene(text))
        renderer = Renderer(world.scene, folder=tmp_path, whole=whole)
        draw.findings = renderer.findings
        renderer.watch(world.view())
        for held in read_script(keys):
            world.step(held)
            renderer.watch(world.view())
        return np.asarray(renderer.draw())

    return draw


def box(picture, colour):
    found = places(picture, colour, 0)
    return (*found.min(axis=0), *(found.max(axis=0) + 1)) if len(found) else None


def shown(picture):
    return [colour for colour in (MAGENTA, CYAN, LIME) if box(picture, colour)]


def test_a_sprite_stands_on_the_feet_at_a_whole_scale_and_turns_with_its_actor(drawn):
    # The room is shown twice its size, and the feet are at (80, 256).
    right = drawn("set scale=3", hero="art=two.spr")
    assert (box(right, MAGENTA), box(right, CYAN)) == ((148, 500, 160, 512), (160, 500, 172, 512))
    left = drawn(hero="art=two.spr scale=3 facing=left")
    assert (box(left, MAGENTA), box(left, CYAN)) == (box(right, CYAN), box(right, MAGENTA))
    assert box(drawn(hero="art=two.spr"), CYAN) == (160, 452, 220, 512)


@pytest.mark.parametrize(
    ("hero", "keys", "colour"),
    [
        ("art=all.spr", "wait:5", MAGENTA),
        ("art=all.spr", "right:5", CYAN),
        ("art=all.spr", "jump:5", LIME),
        ("art=all.spr", "jump:28", LIME),
        ("art=all.spr", "fire:9", MAGENTA),
        ("art=all.spr anim.run=a_jump", "right:5", LIME),
        ("art=all.spr art.run=lime.png", "right:5", LIME),
        ("art=blink.spr@2", "wait:29", MAGENTA),
        ("art=blink.spr@2", "wait:30", CYAN),
        ("art=blink.spr@2", "wait:60", MAGENTA),
        ("art.run=blink.spr@2", "wait:30", MAGENTA),
        ("art.jump=blink.spr@30", "jump:13", CYAN),
    ],
)
def test_the_state_and_its_age_choose_the_frame(drawn, hero, keys, colour):
    assert shown(drawn(hero=f"{hero} scale=4", keys=keys)) == [colour]


def test_kinds_tiles_and_layers_take_art(drawn):
    assert box(drawn("set tile.solid=lime.png"), LIME) == (0, 512, 1024, 576)
    assert box(drawn("layer y=50 scale=2 art=lime.png"), LIME) == (0, 100, 1024, 120)
    assert shown(drawn("set art.bullet=lime.png", keys="fire:12")) == [LIME]
    assert shown(drawn("entity at=5,7 art=two.spr tint=0,255,0")) == [LIME]
    behind, ahead = (drawn(f"entity at=2,7 art=lime.png scale=30 z={z}", hero="art=two.spr") for z in (0, 5))
    assert (len(shown(behind)), shown(ahead)) == (3, [LIME])


def test_a_build_is_fitted_to_the_box_and_animated(drawn, tmp_path):
    build = built_creature(tmp_path / "creature").relative_to(tmp_path).as_posix()
    empty = drawn()[:, 400:650]
    still, moved = (drawn(f"entity at=8,7 hh=40 art={build} facing={way}") for way in ("right", "left"))
    rows = np.flatnonzero((still[:, 400:650] != empty).any(axis=(1, 2)))
    assert (rows[0], rows[-1]) == pytest.approx((512 - 160, 511), abs=6)
    assert (still != moved).any()
    with pytest.raises(Refused) as refusal:
        drawn(f"entity at=8,7 art={build} anim.run=nope skin=nope")
    assert len(refusal.value.findings) == 2
    name = refusal.value.findings[0].fix.split('"')[1]
    lines = "layer color=0,0,0", f"entity at=8,7 hh=40 art={build} anim.idle={name}"
    assert (drawn(*lines, keys="wait:2") != drawn(*lines, keys="wait:14")).any()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("entity at=5,7 art=twoo.spr", 'did you mean "two.spr"'),
        ("entity at=5,7 art=torn.spr", "its line 2"),
        ("entity at=5,7 art=.", "cannot be read"),
        ("entity at=5,7 art=all.spr anim.run=a_wakl", '"a_walk"'),
        ("entity at=5,7 anim.run=walk", "add art="),
        ("entity at=5,7 scale=nan", "from 0.05"),
        ("prefab later tint=red", "r,g,b"),
        ("prefab later art.run=gone.spr", "names no file"),
        ("set art.bullet=gone.spr", "names no file"),
        ("set tile.soild=lime.png", '"solid"'),
        ("set stone=300,0,0", "r,g,b"),
        ("layer art=gone.png", "names no file"),
    ],
)
def test_bad_art_is_refused_at_its_line(drawn, line, said):
    with pytest.raises(Refused) as refusal:
        drawn(line)
    assert [(each.code, each.line) for each in refusal.value.findings] == [("STAGE_ART", 2)]
    assert said in str(refusal.value)


def test_a_prefab_is_blamed_once_on_its_own_line(drawn):
    with pytest.raises(Refused) as refusal:
        drawn("spawn imp at=4,7 z=1", "spawn imp at=5,7", "prefab imp kind=enemy art=gone.spr")
    assert [each.line for each in refusal.value.findings] == [4]


@pytest.mark.parametrize(
    "line",
    [
        "entity at=5,7 art.walk=two.spr",
        "entity at=5,7 art=two.spr scale=1.5",
        "set art.hero=two.spr",
        "set view=side",
    ],
)
def test_a_likely_slip_warns(drawn, line):
    drawn(line)
    assert [(each.code, each.severity, each.line) for each in drawn.findings] == [("STAGE_ART", "warn", 2)]


def test_the_camera_holds_a_running_player_still_and_layers_scroll_by_depth(drawn, tmp_path):
    mark = Image.new("RGBA", (1000, 4))
    mark.paste(LIME, (500, 0, 504, 4))
    mark.save(tmp_path / "mark.png")
    shots = [
        drawn("layer depth=0.5 y=60 art=mark.png", tiles=LONG, hero="art=two.spr", keys=f"right:{frames}")
        for frames in (230, 231, 250)
    ]
    assert len({box(each, CYAN) for each in shots}) == 1
    assert box(shots[0], LIME)[0] - box(shots[2], LIME)[0] == 20 * 3 // 2


def test_every_kind_tile_and_layer_has_its_own_look(drawn):
    pictures = [drawn("layer", f"entity kind={kind} at=8,7") for kind in KINDS]
    pictures += [drawn("layer", tiles=ROOM.replace("P.", f"P{tile}")) for tile in ".#=HT^-,"]
    pictures += [drawn("layer", f"layer kind={kind} color=70,80,90 y=40 h=150") for kind in range(5)]
    assert len({each.tobytes() for each in pictures}) == len(pictures)


def test_a_changed_tile_is_drawn_again():
    world = World(parse_scene(scene_text(ROOM)))
    used, fresh = Renderer(world.scene), Renderer(world.scene)
    with pytest.raises(Misuse):
        used.draw()
    used.watch(world.view())
    before = used.draw()
    world.set_tile(8, 4, "#")
    for renderer in (used, fresh):
        renderer.watch(world.view())
    assert before != used.draw() == fresh.draw() == used.draw(before.copy())


@settings(max_examples=25)
@given(
    tile=st.sampled_from([4, 5, 16, 24, 100, 1024]),
    kind=st.integers(0, 4),
    y=st.sampled_from([-100_000, -3, 0, 200, 100_000]),
    h=st.sampled_from(["", "h=0", "h=1", "h=100000"]),
    hh=st.sampled_from([1, 15, 4000]),
    tiles=st.sampled_from(["P", "#", "P^ -- T, H= ##"]),
)
def test_any_scene_that_opens_can_be_drawn(tile, kind, y, h, hh, tiles):
    lines = f"scene tile={tile}", f"layer kind={kind} y={y} {h} depth=1", f"entity kind=boss at=0,0 hh={hh}"
    world = World(parse_scene(scene_text(tiles, *lines)))
    renderer = Renderer(world.scene)
    for _ in range(40):
        world.step(32)
        renderer.watch(world.view())
    assert renderer.draw().size == renderer.size
    assert renderer.size <= (1280, 720)
