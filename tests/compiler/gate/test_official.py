"""A00's optional official parse."""

import json
import os
from pathlib import Path

import pytest

from support.exports import verdict
from support.needs import need_program
from support.oracle import assert_steps

THROWING = """
export class TextureAtlas { pages = []; }
export class AtlasAttachmentLoader {}
export class SkeletonJson { readSkeletonData(data) { throw new Error(`no ${data.bones[0].name}`); } }
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Makes a stand-in package folder, and points the variable at it."""

    def make(version, script):
        (tmp_path / "package.json").write_text(json.dumps({"version": version, "main": "index.mjs"}))
        (tmp_path / "index.mjs").write_text(script)
        monkeypatch.setenv("BONESMITH_SPINE_CORE", str(tmp_path))

    return make


def test_unset_it_says_skip_and_our_reader_still_counts(specimen):
    parse = verdict(specimen.gate(), "A00")
    assert (parse.status, "official parse SKIP" in parse.detail) == ("PASS", True)


def test_the_real_runtime_loads_the_specimen(specimen, monkeypatch):
    assert_steps(specimen.write())  # Installs it.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = max(cache.glob("spine-oracle/*/node_modules/core-4.3"), key=lambda path: path.stat().st_mtime)
    monkeypatch.setenv("BONESMITH_SPINE_CORE", str(folder))
    parse = verdict(specimen.gate(), "A00")
    assert (parse.status, parse.detail) == ("PASS", "our reader and spine-core 4.3.13 ran")


def test_what_it_throws_fails_the_gate(specimen, package):
    need_program("node")
    package("4.3.1", THROWING)
    (finding,) = specimen.gate().findings
    assert (finding.severity, finding.message) == (
        "fail",
        "spine-core 4.3.1 cannot load the skeleton: no root",
    )


def test_it_is_not_given_a_file_that_we_refuse(specimen, package):
    package("4.3.1", THROWING)
    report = specimen.edit({"/animations/push/drawOrder/0/offsets/0/offset": 9}).gate()
    assert [each.code[:3] for each in report.findings] == ["A31"]


@pytest.mark.parametrize(
    ("version", "script", "path"), [("4.2.0", THROWING, None), ("4.3.1", "", None), ("4.3.1", THROWING, "")]
)
def test_a_wrong_package_or_no_node_warns(specimen, package, monkeypatch, version, script, path):
    package(version, script)
    if path is not None:
        monkeypatch.setenv("PATH", str(specimen.folder))
    report = specimen.gate()
    assert (report.ok, verdict(report, "A00").status) == (True, "WARN")
    assert "official parse did not run" in report.findings[0].message
