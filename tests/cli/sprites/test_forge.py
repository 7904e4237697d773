import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bonesmith.author.sprite.loading import load_sprite
from bonesmith.author.sprite.materials import MATERIALS
from bonesmith.formats.sprites.spr_file import parse_spr, read_spr

BLOCK = "########\n" * 8


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gem.spr").write_text("palette 101010 808080 f0f0f0\nrows\n.01\n210\nend\n")


@pytest.fixture
def project():
    Path("ressort.proj").write_text("assets art\nlight 1\nmaterials red\n")
    Path("art").mkdir()
    Path("art/drone.sil").write_text(BLOCK)


def test_shade_prints_a_file_that_reads_back(cli):
    assert parse_spr(cli("sprite", "shade", "drone").out, "a").checksum() == load_sprite("drone").checksum()


def test_each_kind_of_output_holds_the_same_pixels(cli):
    for name in ("a.spr", "a.png", "a.py"):
        assert cli("sprite", "shade", "drone", "--out", name).code == 0
    rgba, module = read_spr(Path("a.spr")).rgba(), runpy.run_path("a.py")
    assert np.array_equal(Image.open("a.png").convert("RGBA"), rgba)
    assert module["rgba"](module["FRAMES"][0]) == rgba.tobytes()
    assert Path("a.py").read_text().startswith(cli("sprite", "show", "a.spr", "--src").out)


def test_a_rerun_replaces_our_file_and_never_an_edited_one(cli):
    assert [cli("sprite", "shade", name, "--out", "a.spr").code for name in ("drone", "ranger")] == [0, 0]
    before = Path("gem.spr").read_bytes()
    assert cli("sprite", "shade", "drone", "--out", "gem.spr", "--json").codes == ["OUTPUT_NOT_OURS"]
    assert Path("gem.spr").read_bytes() == before
    assert cli("sprite", "shade", "drone", "--out", "gem.spr", "--force").code == 0


def test_a_name_is_the_projects_drawing_before_its_sprite_or_a_sample(cli, project):
    Path("art/drone.spr").write_text("0\nend\n")
    sprite = parse_spr(cli("sprite", "show", "drone").out, "a")
    assert sprite.width == 8
    assert set(sprite.palette) <= set(MATERIALS["red"].ramp)
    listed = cli("sprite", "list", "--json").json["result"]["sprites"]
    assert [(each["name"], each["file"]) for each in listed] == [("drone", "art/drone.sil"), ("ranger", None)]
    assert listed[0]["checksum"] == sprite.checksum()


def test_a_bad_file_does_not_hide_the_rest_of_a_list(cli):
    Path("bad.sil").write_text("#?#\n")
    outcome = cli("sprite", "list", ".", "--json")
    assert (outcome.code, outcome.codes) == (1, ["SPRITE_CHARACTER"])
    assert [(each["name"], each["indices"]) for each in outcome.json["result"]["sprites"]] == [("gem", "012")]


def test_reshade_keeps_the_silhouette_in_one_material(cli):
    sprite = parse_spr(cli("sprite", "reshade", "ranger", "--mat", "navy").out, "a")
    assert np.array_equal(sprite.opaque, load_sprite("ranger").opaque)
    assert set(sprite.palette) <= set(MATERIALS["navy"].ramp)
    assert "6a8f3c" in cli("sprite", "reshade", "ranger", "--mat", "#6A8F3C").out


def test_a_variant_swaps_all_its_digits_at_once(cli):
    result = cli("sprite", "variant", "gem.spr", "--from", "012", "--to", "10h", "--json").json["result"]
    assert result["rows"] == [".10", "h01"]
    assert result["palette"][17] == "3368c0"


def test_a_variant_in_a_material_keeps_the_order_of_brightness(cli):
    sprite = parse_spr(cli("sprite", "variant", "gem.spr", "--from", "012", "--mat", "red").out, "a")
    assert sprite.palette == MATERIALS["red"].ramp[3:0:-1]


def test_a_variant_of_a_colour_that_is_not_there_warns(cli):
    outcome = cli("sprite", "variant", "gem.spr", "--from", "b", "--to", "h", "--json")
    assert (outcome.code, outcome.codes) == (0, ["SPRITE_SWAP_IDLE"])


def test_mats_lists_ramps_and_draws_them(cli):
    result = cli("sprite", "mats", "--sheet", "m.png", "--json").json["result"]
    assert [each["name"] for each in result["materials"]] == list(MATERIALS)
    colours = {colour for _, colour in Image.open("m.png").convert("RGB").getcolors(1 << 16)}
    assert all(material.ramp[2] in colours for material in MATERIALS.values())


def test_a_sheet_shows_every_frame_and_drawing_given(cli):
    Path("two.spr").write_text("name a\n0\nend\nname b\n1\nend\n")
    Path("box.sil").write_text(BLOCK)
    result = cli("sprite", "sheet", "s.png", "two.spr", "--sil", "box.sil", "--json").json["result"]
    assert result["sprites"] == ["a", "b", "box"]
    assert Image.open("s.png").format == "PNG"
    assert cli("sprite", "sheet", "s.png", "--json").json["result"]["sprites"] == ["drone", "ranger"]


@pytest.mark.parametrize(
    ("line", "code", "says"),
    [
        ("show rangr", 2, 'did you mean "ranger"'),
        ("show gone.spr", 2, "PATH_MISSING"),
        ("show photo.png", 1, "sprite import"),
        ("shade gem.spr", 2, "reshade"),
        ("shade drone --out a.gif", 2, ".spr or .png or .py"),
        ("shade drone --out a.png --sheet a.png", 2, "same file"),
        ("reshade drone --mat navi", 2, '"navy"'),
        ("variant drone --from bc --to h", 2, "one for one"),
        ("variant drone --from bb --to hi", 2, "repeats"),
        ("variant drone --from z --to h", 2, "a-v"),
        ("variant drone --from b", 2, "--to"),
        ("sheet gem.spr", 2, ".png"),
    ],
)
def test_a_wrong_call_says_what_to_change(cli, line, code, says):
    Image.new("RGB", (1, 1)).save("photo.png")
    outcome = cli("sprite", *line.split())
    assert outcome.code == code
    assert says in outcome.out + outcome.err
