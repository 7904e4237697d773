"""The Rig's interface. The cases are in rig_cases.mjs."""

import json
import re
from pathlib import Path

import pytest

from support.needs import shared_data
from support.oracle import ask, assert_close
from support.web import node, write_model

CASES = Path(__file__).with_name("rig_cases.mjs")
RIGS = {
    "boy": "spineboy/spineboy-pro",
    "circus": "celestial-circus/celestial-circus-pro",
    "goblins": "goblins/goblins-pro",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rigs")
    for name, path in RIGS.items():
        write_model(shared_data(f"spine/4.3/{path}.json"), folder / name, images=False)
    return node(CASES, folder)


@pytest.mark.parametrize("case", re.findall(r'^test\("(.+?)"', CASES.read_text(encoding="utf-8"), re.M))
def test_case(results, case):
    assert results["cases"][case] == "passed", results["cases"][case]


def test_seeking_replays_physics_as_the_runtime_plays_it(results, tmp_path):
    (tmp_path / "sample.json").write_text(json.dumps(results["sought"]), encoding="utf-8")
    assert_close(ask("against", shared_data(f"spine/4.3/{RIGS['circus']}.json"), tmp_path / "sample.json"))
