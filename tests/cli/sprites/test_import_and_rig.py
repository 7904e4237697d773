import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bonesmith.author.sprite.loading import load_sprite


@pytest.fixture(autouse=True)
def picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = Image.fromarray(load_sprite("ranger").rgba().repeat(3, 0).repeat(3, 1))
    Image.alpha_composite(Image.new("RGBA", image.size, "magenta"), image).convert("RGB").save("hero.png")


def test_from_a_picture_to_a_walk(cli):
    line = ("sprite", "import", "hero.png", "--key", "auto", "--spr", "hero.spr", "--out", "hero.py")
    result = cli(*line, "--name", "scout", "--compare", "both.png", "--json").json["result"]
    assert (result["detected_scale"], result["key"], result["exact"]) == (3, "ff00ff", True)
    assert load_sprite("hero.spr").checksum() == result["checksum"]
    assert runpy.run_path("hero.py")["FRAMES"][0]["name"] == "scout"
    assert cli("sprite", "rig", "hero.spr", "--out", "hero.rig", "--sheet", "boxes.png").code == 0
    checked = cli("sprite", "rig", "hero.spr", "--json").json["result"]
    assert (checked["covered"], checked["roots"], checked["depth"]) == (result["opaque"], 3, 2)
    assert cli("sprite", "anim", "hero.spr", "--rig", "hero.rig", "--kind", "walk").code == 0
    assert min(Image.open(name).width for name in ("both.png", "boxes.png")) > 400


def test_a_printed_draft_is_a_file(cli):
    Path("mine.rig").write_text(cli("sprite", "rig", "ranger", "--draft").out)
    assert cli("sprite", "rig", "ranger", "--rig", "mine.rig").code == 0


def test_an_edited_draft_is_kept(cli):
    line = ("sprite", "rig", "ranger", "--out", "mine.rig", "--json")
    assert cli(*line).code == cli(*line).code == 0
    Path("mine.rig").write_text(edited := Path("mine.rig").read_text().replace("z=3", "z=7"))
    assert cli(*line).codes == ["OUTPUT_NOT_OURS"]
    assert Path("mine.rig").read_text() == edited
    assert cli(*line, "--force").code == 0


@pytest.mark.parametrize(("text", "code"), [("part torso x=0,99 y=0,19 pivot=9,9", 90), ("part torso", 1)])
def test_a_failed_check_is_not_a_malformed_file(cli, text, code):
    Path("mine.rig").write_text(text)
    outcome = cli("sprite", "rig", "ranger", "--rig", "mine.rig", "--sheet", "boxes.png")
    assert outcome.code == code
    assert "mine.rig:1" in outcome.out + outcome.err
    if code == 90:
        assert "from row 20" in outcome.out
        assert (255, 0, 0) in {
            colour for _, colour in Image.open("boxes.png").convert("RGB").getcolors(1 << 20)
        }


@pytest.mark.parametrize(
    "line",
    [
        "import absent.png",
        "import hero.png --native 0",
        "import hero.png --native 10x",
        "import hero.png --key pink",
        "import hero.png --out hero.png --force",
        "import hero.png --spr a.spr --out a.spr",
        "rig ranger --rig absent.rig",
        "rig ranger --rig mine.rig --draft",
        "rig drone",
    ],
)
def test_a_wrong_call(cli, line):
    assert cli("sprite", *line.split()).code == 2


def test_a_file_that_is_no_picture(cli):
    Path("hero.png").write_text("not yet")
    assert cli("sprite", "import", "hero.png", "--json").codes == ["IMAGE_UNREADABLE"]


def test_flip_mirrors_the_sprite_and_is_offered(cli):
    assert "--flip" in cli("sprite", "import", "hero.png", "--spr", "right.spr").out
    result = cli("sprite", "import", "hero.png", "--flip", "--spr", "left.spr", "--json").json["result"]
    right, left = load_sprite("right.spr"), load_sprite("left.spr")
    assert (left.rgba() == right.rgba()[:, ::-1]).all()
    assert result["checksum"] == left.checksum() != right.checksum()


def test_a_sheet_of_figures_is_noted(cli):
    figure = load_sprite("ranger").rgba()
    Image.fromarray(np.hstack([figure] * 3)).save("sheet.png")
    (note,) = cli("sprite", "import", "sheet.png", "--json").json["findings"]
    assert (note["code"], note["found"]) == ("SPRITE_SEVERAL", 3)


def test_a_rig_given_for_its_sprite_is_named_as_such(cli):
    Path("hero.rig").write_text("part torso x=0,1 y=0,1 pivot=0,0\n")
    outcome = cli("sprite", "check", "hero.rig", "--json")
    assert outcome.code == 2 and "hero.spr" in outcome.json["findings"][0]["fix"]
