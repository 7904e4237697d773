import math

import numpy as np
import pytest
from PIL import Image

from bonesmith.engine.layout import BLOCK
from bonesmith.engine.live.legs import leg_of
from bonesmith.engine.live.settings import Leg, Look, Stepping
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Viewport
from bonesmith.play.puppet.topdown import (
    blueprint_of,
    load_art,
    parse_animation,
    parse_rig,
    read_rig,
    sample_animation,
)
from support.topdown import altered, recoil, refusals, scout, spots

# Every texel differs, so that any flip or turn shows.
HEAD = np.dstack([*np.mgrid[:6, :4] * 40, np.full((6, 4), 9), np.full((6, 4), 255)]).astype(np.uint8)


def at_rest(blueprint):
    return next(Poser(blueprint.model).at(None, [0]))


def drawn(bones, aliases=None, folder=None):
    """[y, x, RGBA] of the world from -10 to 10, with y down."""
    rig = parse_rig({"bones": bones}, folder)
    blueprint = blueprint_of(rig, [], None if aliases is None else load_art(rig, aliases))
    return blueprint.painter().draw(at_rest(blueprint), Viewport(-10, -10, 20, 20, 1, 20, 20))[0, ::-1]


def canvas_with(pixels, x, y):
    canvas = np.zeros((20, 20, 4), np.uint8)
    canvas[10 + y : 10 + y + pixels.shape[0], 10 + x : 10 + x + pixels.shape[1]] = pixels
    return canvas


@pytest.fixture
def art(tmp_path):
    (tmp_path / "scout").mkdir()
    Image.fromarray(HEAD).save(tmp_path / "scout" / "head.png")
    Image.fromarray(np.rot90(HEAD)).save(tmp_path / "page.png")
    (tmp_path / "packed.atlas").write_text("page.png\nsize: 6,4\nhead\nbounds: 0,0,4,6\nrotate: 90\n")
    return tmp_path


@pytest.mark.parametrize("seed", range(8))
def test_the_engine_plays_what_is_sampled(seed):
    random = np.random.default_rng(seed)
    rig = parse_rig({"bones": [{"id": "a", "rest": {"rot": 30, "pos": (5, 6), "scl": (0, -2)}}]})
    keys = [
        {"t": time, channel: random.uniform(-400, 400, size)}
        for channel, size in (("rot", None), ("pos", 2), ("scl", 2))
        for time in np.sort(random.choice(20, random.integers(1, 6), replace=False)) / 10
    ]
    animation = parse_animation({"id": "x", "duration": 2, "keyframes": {"a": keys}}, rig)
    poser = Poser(blueprint_of(rig, [animation], None).model)
    assert poser.duration("x") == 2
    for time in np.arange(41) / 20:
        sample = sample_animation(animation, time)["a"]
        wanted = [math.degrees(sample["rot"]), *sample["pos"], *sample["scl"]]
        assert next(poser.at("x", [time])).values[:5].tolist() == pytest.approx(wanted, abs=2e-3)


def test_keys_too_close_for_the_engine_become_a_step():
    rig = parse_rig({"bones": [{"id": "a"}]})
    keys = [{"t": 0.1, "rot": 0}, {"t": 0.1 + 1e-12, "rot": 90}]
    animation = parse_animation({"id": "x", "keyframes": {"a": keys}}, rig)
    poses = next(Poser(blueprint_of(rig, [animation], None).model).at("x", [0.09, animation.duration]))
    assert poses.values[:: 2 * BLOCK].tolist()[:2] == [0, 90]


@pytest.mark.parametrize(("inherits", "axes"), [(True, (0, 3, 2, 0)), (False, (0, -1, 1, 0))])
def test_scale_cascades_without_shear(inherits, axes):
    child = {"id": "b", "parent": "a", "rest": {"rot": 90, "pos": [1, 1]}, "inherit_scale": inherits}
    rig = parse_rig({"bones": [child, {"id": "a", "rest": {"scl": [2, -3]}}]})
    assert at_rest(blueprint_of(rig, [], None)).bone(0, 1) == pytest.approx((*axes, 2, -3), abs=1e-6)


def test_the_blueprint_has_the_tracks_looks_and_legs():
    rig = parse_rig(altered(scout(), "/bones/3/rest/rot_max", 40))
    blueprint = blueprint_of(rig, [parse_animation(recoil(), rig)], None)
    assert blueprint.tracks == {"upper": [1, 2, 3], "lower": [4, 5, 6, 7]}
    assert blueprint.loops == {"recoil": True}
    assert blueprint.looks == [
        Look(bone=2, target="enemy", axis=-90, slerp=12, limits=(-80, 80)),
        Look(bone=3, target="default", axis=-90, speed=360, limits=(-180, 30)),
    ]
    legs = [Leg(foot=6, group=0), Leg(foot=7, group=1)]
    assert blueprint.stepping == Stepping(legs=legs, stride=24, step_time=0.2, lift=2, from_above=True)


def test_a_leg_that_names_only_its_foot_has_its_joints_chosen():
    blueprint = blueprint_of(parse_rig(altered(scout(), "/locomotion/legs", ["foot_l", "foot_r"])), [], None)
    assert blueprint.stepping.legs == [leg_of(blueprint.model, foot, None) for foot in (6, 7)]


def test_art_and_more_animations_move_no_index(art):
    rig = parse_rig(scout())
    animation = parse_animation(recoil(), rig)
    bare = blueprint_of(rig, [animation], None).model
    full = blueprint_of(rig, [animation, animation], load_art(rig, art)).model
    for table in ("bones", "slots", "placeholders", "setup", "vertex_count"):
        assert getattr(full, table) == getattr(bare, table)
    assert full.channels[: len(bare.channels)] == bare.channels
    assert [each.name for each in full.animations] == ["recoil", "recoil"]


def test_every_kind_of_alias_draws_the_texture_upright_and_centred(art):
    bones = [{"id": "a", "texture": "head", "asset_pack": "scout", "color": "#ff0000"}]
    for aliases, folder in [
        ({"scout": str(art / "scout")}, None),
        ({"scout": art / "packed.atlas"}, None),
        ({"scout": art / "nowhere", "head": art / "scout" / "head.png"}, None),
        (art, None),
        (art / "scout", None),
        (art / "packed.atlas", None),
        ({}, art),
    ]:
        assert np.array_equal(drawn(bones, aliases, folder), canvas_with(HEAD, -2, -3))


def test_the_bone_s_anchor_beats_the_pack_s(art):
    (art / "scout" / "anchors.json").write_text('{"head": {"x": 1, "y": 5}}')
    bone = {"id": "a", "texture": "head"}
    assert np.array_equal(drawn([bone], art / "scout"), canvas_with(HEAD, -1, -5))
    assert np.array_equal(drawn([bone | {"anchor": [0, 0]}], art / "scout"), canvas_with(HEAD, 0, 0))


def test_sprite_rot_turns_the_picture_clockwise_about_its_anchor(art):
    picture = drawn([{"id": "a", "texture": "head", "anchor": [0, 0], "sprite_rot": 90}], art / "scout")
    assert np.array_equal(picture, canvas_with(np.rot90(HEAD, -1), -6, 0))


def test_boxes_stand_in_for_art_in_z_order():
    picture = drawn(
        [
            {"id": "top", "color": [255, 0, 0], "size": [2, 4], "anchor": [0, 4], "z_order": 1},
            {"id": "under", "texture": "head", "anchor": [90, 90], "color": "0000ff"},
            {"id": "unseen", "virtual": True, "size": [20, 20], "z_order": 2},
        ]
    )
    wanted = canvas_with(np.full((16, 16, 4), (0, 0, 255, 255)), -8, -8)
    wanted[6:10, 10:12] = (255, 0, 0, 255)
    assert np.array_equal(picture, wanted)


def test_a_rig_of_virtual_bones_draws_nothing():
    assert not drawn([{"id": "a", "virtual": True}]).any()


def test_every_missing_texture_is_reported_with_its_line(art):
    (art / "a.rig.json").write_text("""{"asset_pack": "scout", "bones": {
      "a": {"texture": "haed"},
      "b": {"texture": "axe", "asset_pack": "tools"},
      "c": {"texture": "saw", "asset_pack": "tools"}}}""")
    findings = refusals(load_art, read_rig(art / "a.rig.json"), {})
    assert spots(findings) == [("TOPDOWN_TEXTURE_MISSING", f"/bones/{bone}/texture") for bone in "ab"]
    assert (findings[0].line, findings[0].fix) == (2, 'did you mean "head"?')


@pytest.mark.parametrize(
    ("file", "text", "alias", "code"),
    [
        ("scout/head.png", "words", "scout", "IMAGE_UNREADABLE"),
        ("scout/anchors.json", '{"head": 3}', "scout", "FIELD_VALUE"),
        ("a.atlas", "gone.png\nhead\nbounds: 0,0,4,6\n", "a.atlas", "TOPDOWN_TEXTURE_MISSING"),
        ("a.atlas", "page.png\nhead\nbounds: 0,0,4,600000\n", "a.atlas", "LIMIT_EXCEEDED"),
        ("a.atlas", "page.png\nhead\nbounds: 0,0\n", "a.atlas", "A00_ROUNDTRIP_PARSE"),
        ("a.atlas", "", "b.atlas", "PATH_MISSING"),
    ],
)
def test_a_damaged_pack_is_refused(art, file, text, alias, code):
    (art / file).write_text(text)
    assert [each.code for each in refusals(load_art, parse_rig(scout()), {"scout": art / alias})] == [code]
