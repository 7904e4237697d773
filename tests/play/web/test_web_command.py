import json
import re

import pytest

from bonesmith.engine.load import load
from bonesmith.engine.model import fullest_skin
from bonesmith.play.web.modules import import_map
from support.exports import Specimen
from support.needs import shared_data


@pytest.fixture
def skeleton(tmp_path):
    (tmp_path / "hero").mkdir()
    return Specimen(tmp_path / "hero").write()


def codes(outcome):
    return [finding["code"] for finding in json.loads(outcome.out)["findings"]]


def test_a_page_refers_to_nothing_outside_it(cli, skeleton, tmp_path):
    assert cli("web", skeleton, "--out", tmp_path / "page.html").code == 0
    text = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<title>hero</title>" in text
    assert re.findall(r'(?:src|href)="([^"]*)"', text) == ["data:,"]


def test_the_same_build_gives_the_same_page(cli, skeleton, tmp_path):
    for name in ("a.html", "b.html"):
        cli("web", skeleton, "--out", tmp_path / name)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


@pytest.mark.parametrize(("out", "edited"), [("page.html", "page.html"), ("site", "site/index.html")])
def test_our_output_is_replaced_and_an_edited_one_is_not(cli, skeleton, tmp_path, out, edited):
    command = ("web", skeleton, "--out", tmp_path / out, "--json")
    cli(*command)
    assert cli(*command, "--title", "Other").code == 0
    (tmp_path / edited).write_bytes(mine := (tmp_path / edited).read_bytes().replace(b"Other", b"Mine"))
    assert codes(cli(*command)) == ["OUTPUT_NOT_OURS"]
    assert (tmp_path / edited).read_bytes() == mine
    assert cli(*command, "--force").code == 0


def test_a_folder_holds_the_model_its_images_and_the_package(cli, skeleton, tmp_path):
    assert cli("web", skeleton, "--out", tmp_path / "site").code == 0
    model = json.loads((tmp_path / "site" / "skeleton.model.json").read_text(encoding="utf-8"))
    assert [(each["name"], each["loop"]) for each in model["animations"]] == [("idle", True), ("push", None)]
    assert all((tmp_path / "site" / page["image"]).is_file() for page in model["pages"])
    assert (tmp_path / "site" / "bonesmith" / "package.json").is_file()


def test_a_page_with_no_declared_size_takes_its_images(cli, skeleton, tmp_path):
    cli("web", skeleton, "--out", tmp_path / "sized")
    atlas = skeleton.with_suffix(".atlas")
    atlas.write_text(atlas.read_text().replace("size: 8, 8\n", ""))
    cli("web", skeleton, "--out", tmp_path / "bare")
    sized, bare = ((tmp_path / name / "skeleton.model.json").read_bytes() for name in ("sized", "bare"))
    assert sized == bare


def test_every_bad_image_is_named_and_nothing_is_written(cli, skeleton, tmp_path):
    (skeleton.parent / "body.png").unlink()
    (skeleton.parent / "eye.png").write_bytes(b"no picture")
    outcome = cli("web", skeleton, "--out", tmp_path / "page.html")
    assert outcome.code == 1
    assert "body.png" in outcome.out
    assert "eye.png" in outcome.out
    assert not (tmp_path / "page.html").exists()


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (("--out", "a.png"), "a.html"),
        (("--out", "."), "holds a build"),
        (("--out", "a.html", "--animation", "idel"), '"idle"'),
    ],
)
def test_a_wrong_invocation_gets_advice(cli, skeleton, monkeypatch, flags, advice):
    monkeypatch.chdir(skeleton.parent)
    outcome = cli("web", skeleton, *flags)
    assert outcome.code == 2
    assert advice in outcome.out + outcome.err


def test_inlined_modules_import_each_other_by_name():
    import base64

    urls = import_map("page/main.js")
    for url in urls.values():
        code = re.sub(r"/\*.*?\*/", "", base64.b64decode(url.partition(",")[2]).decode(), flags=re.S)
        assert set(re.findall(r'from "([^"]+)";', code)) <= urls.keys()


@pytest.mark.parametrize(
    ("name", "is_dressed"),
    [
        ("spineboy/spineboy-pro", True),
        ("goblins/goblins-pro", False),
        ("mix-and-match/mix-and-match-pro", False),
    ],
)
def test_a_rig_that_needs_a_skin_starts_in_one(name, is_dressed):
    model, _ = load(shared_data(f"spine/4.3/{name}.json"))
    assert (fullest_skin(model) is None) == is_dressed
