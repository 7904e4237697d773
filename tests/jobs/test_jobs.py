"""The jobs as a script calls them."""

import html
import inspect
import io
import re
import shutil

import numpy as np
import pytest
from PIL import Image

import bonesmith
from bonesmith.learn.demo import ASSETS
from support.needs import REPOSITORY
from support.puppets import built_creature, scout

MANUAL = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
JOBS = [
    name
    for name in bonesmith.__all__
    if name.islower() and getattr(bonesmith, name).__module__.startswith("bonesmith.jobs")
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return built_creature(tmp_path_factory.mktemp("creature"))


def test_the_manuals_script_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    *_, rise, pictures = capsys.readouterr().out.splitlines()
    assert float(rise) > 10
    assert "hop.gif" in pictures


@pytest.mark.parametrize("name", JOBS)
def test_each_is_documented_and_typed(name):
    function = getattr(bonesmith, name)
    signature = inspect.signature(function)
    assert f"`{name}`" in MANUAL
    assert function.__doc__
    assert signature.return_annotation is bonesmith.Report
    assert all(each.annotation is not each.empty for each in signature.parameters.values())


@pytest.mark.parametrize("name", ["validate", "explain", "lint", "measure"])
def test_a_report_is_what_the_command_prints(name, built, cli, capsys):
    report = getattr(bonesmith, name)(str(built))
    assert capsys.readouterr().out == ""
    assert report.result == cli(name, built, "--json").json["result"]
    assert f"{report}\n" == cli(name, built).out


def test_refused_input_is_a_failed_report(tmp_path):
    shutil.copytree(ASSETS, tmp_path, dirs_exist_ok=True)
    (tmp_path / "motion.json").write_text("{")
    report = bonesmith.build(tmp_path / "rig.json", tmp_path / "motion.json", tmp_path / "out")
    assert (report.ok, bool(report), report.findings[0].code) == (False, False, "JSON_SYNTAX")
    assert not (tmp_path / "out").exists()
    with pytest.raises(bonesmith.Refused, match="JSON_SYNTAX"):
        report.raise_if_failed()


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("render", {"fps": "12"}, "fps has the wrong type"),
        ("render", {"background": "red"}, "RRGGBB"),
        ("render", {"format": "avi"}, "no format"),
        ("render", {"animation": "wav"}, '"wave"'),
        ("inspect", {"size": 500.5}, "size has the wrong type"),
        ("inspect", {"show": "bone"}, '"bones"'),
    ],
)
def test_a_wrong_argument_raises_with_its_fix(name, arguments, said, built, tmp_path):
    with pytest.raises(bonesmith.Misuse, match=said):
        getattr(bonesmith, name)(built, tmp_path / "out.png", **arguments)
    assert not list(tmp_path.iterdir())


def test_a_missing_path_raises(tmp_path):
    with pytest.raises(bonesmith.Misuse, match="PATH_MISSING"):
        bonesmith.lint(tmp_path / "absent")


def test_numpy_numbers_and_a_bare_name_are_taken(built):
    report = bonesmith.measure(built, "body", animation="wave", times=np.linspace(0, 1, 3, dtype="f4"))
    assert (report.result["times"], len(report.result["points"])) == ([0, 0.5, 1], 1)


def test_a_report_shows_its_pictures_in_a_notebook(built, tmp_path):
    steps = []
    report = bonesmith.render(
        built, tmp_path / "<b>", format="gif", size=64, progress=lambda *at: steps.append(at)
    )
    assert steps[-1][0] == steps[-1][1]
    shown = report._repr_html_()
    assert (shown.count("data:image/gif"), "<b>" in shown) == (2, False)


def test_rigs_and_puppets_show_in_a_notebook(built):
    rig, (_, puppet) = bonesmith.World().load(built), scout()
    for each in (rig, puppet, puppet.rig):
        left, top, right, bottom = Image.open(io.BytesIO(each._repr_png_())).getbbox()
        assert max(right - left, bottom - top) > 280
    assert puppet.rig._repr_html_() is None
    assert '"wave"' in html.unescape(rig._repr_html_())
