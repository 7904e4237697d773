import shutil

import pytest

import bonesmith
from bonesmith.learn.demo import ASSETS
from support.layering import layers_of, write_psd
from support.walking import write_walk


@pytest.fixture(scope="session")
def _example_inputs(tmp_path_factory):
    folder = shutil.copytree(ASSETS, tmp_path_factory.mktemp("examples") / "wren")
    bonesmith.build(folder / "rig.json", folder / "motion.json", folder / "build").raise_if_failed()
    write_psd(layers_of(folder / "build", size=160)[0], folder / "hero.psd")
    write_walk(folder / "walk.bvh")
    return folder


@pytest.fixture
def wren_folder(_example_inputs, tmp_path, monkeypatch):
    """Works in a copy of the demo's folder, with the two files that the guide's reader brings."""
    monkeypatch.chdir(shutil.copytree(_example_inputs, tmp_path / "work"))
