from pathlib import Path

import pytest

from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.ask_file import ask_text, parse_ask
from bonesmith.formats.sprites.project_file import BIPED, find_project, parse_project, project_text

FULL = """\
name "Ōkami tales"
assets art\\people
canvas 24 x 40
anchor 10 39
light 1
materials navy, skin leather
style "big heads"
part torso
part head parent=torso
"""


def test_an_empty_file_is_the_default_project():
    project = parse_project("", "game/ressort.proj")
    assert (project.assets, project.canvas, project.anchor) == (Path("game/assets"), (32, 48), (16, 48))
    assert (project.light, project.zones, project.skeleton) == (-1, {}, BIPED)


def test_materials_claim_the_zones_in_order_and_all_of_it_is_written_back():
    project = parse_project(FULL, "ressort.proj")
    assert project.zones == {"#": "navy", "%": "skin", "@": "leather"}
    assert (project.assets, project.canvas, project.anchor) == (Path("art/people"), (24, 40), (10, 39))
    assert project.skeleton == {"torso": None, "head": "torso"}
    assert project_text(project).startswith("format proj/1\n")
    assert parse_project(project_text(project), "ressort.proj") == project


@pytest.mark.parametrize(
    ("line", "code", "fix"),
    [
        ("canvs 24x40", "LINE_UNKNOWN", '"canvas"'),
        ("canvas 24", "FIELD_VALUE", "32x48"),
        ("canvas 0x40", "FIELD_VALUE", "from 1 to 512"),
        ("anchor 16 49", "FIELD_VALUE", "from 0 to 48"),
        ("light 0", "FIELD_VALUE", "-1 for the left"),
        ("name other", "FIELD_VALUE", "keep one"),
        ("materials", "FIELD_MISSING", "sprite mats"),
        ("materials a b c d e f", "FIELD_VALUE", "keep 5"),
        ("part head parent=tors\npart torso", "FIELD_VALUE", '"torso"'),
        ("part a parent=b\npart b parent=a", "FIELD_VALUE", "root"),
        ("format proj/2", "FORMAT_NEWER", "upgrade"),
    ],
)
def test_a_fault_has_its_line_and_fix(line, code, fix):
    with pytest.raises(Refused) as refusal:
        parse_project(f"name game\n{line}\n", "ressort.proj")
    [finding] = refusal.value.findings
    assert (finding.code, finding.file, finding.line) == (code, "ressort.proj", 2)
    assert fix in finding.fix


def test_the_nearest_project_above_is_found(tmp_path, monkeypatch):
    deep = tmp_path / "game" / "assets" / "deep"
    deep.mkdir(parents=True)
    assert find_project(deep) is None
    (tmp_path / "ressort.proj").write_text("name outer")
    (tmp_path / "game" / "ressort.proj").write_text("name inner\r\n", encoding="utf-16")
    assert (find_project(deep).name, find_project(deep).assets) == ("inner", deep.parent)
    monkeypatch.chdir(deep)
    assert find_project(Path()).path == Path("../../ressort.proj")


@pytest.mark.parametrize("request_", ['a "big" # one, x=1 \\', "format ask/9", "侍"])
def test_a_request_is_kept_to_the_letter(request_):
    assert parse_ask(ask_text(request_), "a.ask") == request_


def test_a_request_may_be_a_bare_sentence():
    assert parse_ask("a gunman\nin a coat\n", "a.ask") == "a gunman in a coat"
