import json
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest

from bonesmith.author.sprite.animating import EVERY_KIND
from bonesmith.author.sprite.kinds import canned
from bonesmith.author.sprite.loading import SAMPLES, load_sprite
from bonesmith.formats.sprites.mot_file import mot_text
from bonesmith.formats.sprites.spr_file import read_frames, spr_text
from support.needs import shared_data
from support.pictures import decoded, sheet_frames

FORMS = ["anm", "png", "json", "gif", "spr", "src"]
EVERY_FORM = [word for form in FORMS for word in (f"--out-{form}", f"out/w.{form}")]


@pytest.fixture(autouse=True)
def hero(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("art").mkdir()
    Path("art/hero.spr").write_text(spr_text(load_sprite(SAMPLES / "ranger.sil")))
    Path("art/hero.rig").write_text((SAMPLES / "ranger.rig").read_text())
    Path("step.mot").write_text(mot_text(canned("walk", 4)))


@pytest.fixture
def anim(cli):
    return lambda *flags: cli("sprite", "anim", "art/hero.spr", "--json", *flags)


@pytest.fixture
def verify(cli):
    return lambda path="w.anm": cli("sprite", "verify", path, "--json")


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new, 1))


@pytest.mark.parametrize(("kind", "loops"), [("walk", True), ("death", False), ("tumble", None)])
def test_every_form_holds_the_same_packed_frames(anim, kind, loops):
    result = anim("--kind", kind, *EVERY_FORM).json["result"]
    sprites = read_frames(Path("out/w.spr"))
    frames = np.stack([each.rgba() for each in sprites])
    data, cells = sheet_frames(Path("out/w.png"))
    pictures, delays, repeats = decoded("out/w.gif")
    module = runpy.run_path("out/w.src")
    assert np.array_equal(cells, frames)
    assert np.array_equal([each * (each[..., 3:] > 0) for each in pictures], frames)
    assert b"".join(map(module["rgba"], module["FRAMES"])) == frames.tobytes()
    pivot = data["meta"]["slices"][0]["keys"][0]["pivot"]
    assert {each.anchor for each in sprites} == {(pivot["x"], pivot["y"])} == {tuple(result["anchor"])}
    assert repeats == module["LOOP"] == result["loop"] == ("repeat" not in data["meta"]["frameTags"][0])
    assert loops in (None, repeats)
    assert sum(delays) == pytest.approx(1000 * len(frames) / result["fps"], abs=5)


def test_the_json_has_the_fields_of_a_real_aseprite_export(anim):
    real = json.loads(shared_data("pixel/goaseprite/16x16Deliveryman.json").read_bytes())
    anim("--out-json", "data/w.json", "--out-png", "w.png", "--scale", 2)
    ours = json.loads(Path("data/w.json").read_bytes())
    assert [*ours["meta"]] == [*real["meta"]]
    assert [*ours["meta"]["frameTags"][0]] == [*real["meta"]["frameTags"][0]]
    assert [*ours["frames"]["walk 0"]] == [*next(iter(real["frames"].values()))]
    assert ours["meta"]["image"] == "../w.png"
    assert ours["frames"]["walk 1"]["frame"]["x"] == 2 * anim().json["result"]["width"]


def test_a_rerun_replaces_our_files_and_never_an_edited_one(anim):
    assert anim("--kind", "idle", "--sheet", "out/s.png", *EVERY_FORM).code == 0
    assert anim("--sheet", "out/s.png", *EVERY_FORM).code == 0
    edit("out/w.src", "FPS", "RATE")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    assert anim("--kind", "aim", *EVERY_FORM).codes == ["OUTPUT_NOT_OURS"]
    assert before == {path: path.read_bytes() for path in Path("out").iterdir()}
    assert anim("--kind", "aim", "--force", *EVERY_FORM).code == 0


@pytest.mark.parametrize(
    "flags",
    [
        "--kind wlak",
        "--kind walk --mot step.mot",
        "--mot step.mot --frames 5",
        "--frames 0",
        "--rig absent.rig",
        "--out-spr art/hero.spr --force",
        "--sheet w.png --out-png ./w.png",
        "--out-png art",
    ],
)
def test_a_wrong_call_exits_2(anim, flags):
    outcome = anim(*flags.split())
    assert outcome.code == 2 and outcome.json["findings"][0]["fix"]


def test_recoil_uses_a_rig_if_there_is_one_and_a_walk_needs_it(anim):
    assert anim("--kind", "recoil").json["result"]["rig"] == "art/hero.rig"
    assert anim("--kind", "breathe").json["result"]["rig"] is None
    Path("art/hero.rig").unlink()
    assert anim("--kind", "recoil").json["result"]["rig"] is None
    assert anim().code == 2 and "--rig" in anim().json["findings"][0]["fix"]


def test_a_pad_that_cuts_says_how_much_is_needed(anim):
    whole, cut = anim("--kind", "death"), anim("--kind", "death", "--pad", 3)
    assert (whole.codes, cut.codes, cut.code) == ([], ["SPRITE_CLIPPED"], 0)
    assert cut.json["result"]["width"] < whole.json["result"]["width"]
    needed = cut.json["findings"][0]["required"]
    assert anim("--kind", "death", "--pad", needed).json == whole.json
    assert anim("--kind", "death", "--pad", needed - 1).codes == ["SPRITE_CLIPPED"]


def test_a_rig_that_loses_pixels_is_posed_with_a_warning(anim):
    Path("small.rig").write_text("part torso x=0,31 y=10,47 pivot=16,30\n")
    outcome = anim("--rig", "small.rig")
    assert (outcome.code, outcome.codes) == (0, ["SPRITE_UNCOVERED"])


@pytest.mark.parametrize("flags", [*(f"--kind {kind}" for kind in EVERY_KIND), "--mot step.mot --pad 0"])
def test_a_fresh_recipe_verifies(anim, verify, flags):
    frames = anim("--out-anm", "w.anm", *flags.split()).json["result"]["frames"]
    outcome = verify()
    assert (outcome.code, outcome.json["result"]["matched"]) == (0, frames)


def test_verify_names_the_frame_that_changed_and_its_fix_works(cli, anim, verify):
    anim("--mot", "step.mot", "--out-anm", "w.anm")
    edit("step.mot", "frame 2\n", "frame 2\n  whole dx=9000\n")
    outcome = verify()
    assert (outcome.code, outcome.codes) == (90, ["SPRITE_DIVERGED"])
    result = outcome.json["result"]
    assert (result["first_divergent_frame"], result["matched"]) == (2, 3)
    assert Path("w.anm").read_text().splitlines()[outcome.json["findings"][0]["line"] - 1][:7] == "frame 2"
    assert cli(*shlex.split(result["command"])[1:]).code == verify().code == 0


@pytest.mark.parametrize("change", ["palette", "frame rate", "number of frames"])
def test_verify_sees_what_leaves_the_indices_alone(anim, verify, change):
    anim("--mot", "step.mot", "--out-anm", "w.anm")
    if change == "palette":
        edit("art/hero.spr", bytes(load_sprite("art/hero.spr").palette[0]).hex(), "010203")
    elif change == "frame rate":
        edit("step.mot", "fps ", "fps 1")
    else:
        edit("step.mot", "frames 4\n", "")
        Path("step.mot").write_text(Path("step.mot").read_text() + "frame 4\n")
    outcome = verify()
    assert outcome.code == 90 and change in outcome.json["findings"][0]["message"]


@pytest.mark.parametrize("recipe", ["w.anm", "art/w.anm", "out/deep/w.anm"])
def test_paths_are_retried_from_the_recipe(anim, verify, recipe, tmp_path, tmp_path_factory, monkeypatch):
    anim("--mot", "step.mot", "--out-anm", recipe)
    assert "sprite art/hero.spr\n" in Path(recipe).read_text()
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert verify(tmp_path / recipe).code == 0


def test_a_recipe_moves_with_the_files_beside_it(anim, verify):
    anim("--out-anm", "art/w.anm")
    Path("art").rename("moved")
    assert verify("moved/w.anm").code == 0
    Path("moved/hero.rig").unlink()
    outcome = verify("moved/w.anm")
    assert (outcome.code, outcome.codes, outcome.json["findings"][0]["line"]) == (2, ["PATH_MISSING"], 3)


def test_a_sample_is_recorded_by_its_name(cli, verify):
    cli("sprite", "anim", "ranger", "--out-anm", "w.anm")
    assert "sprite ranger\nrig ranger.rig\n" in Path("w.anm").read_text()
    assert verify().code == 0


def test_a_recipe_of_an_unknown_kind_is_malformed(anim, verify):
    anim("--out-anm", "w.anm")
    edit("w.anm", "kind walk", "kind wlak")
    outcome = verify()
    assert (outcome.code, outcome.json["findings"][0]["line"]) == (1, 4)
