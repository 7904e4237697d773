import shutil

import pytest

from support.everyday import furnish


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    return furnish(tmp_path_factory.mktemp("everyday"))


@pytest.fixture
def everyday(furnished, tmp_path, monkeypatch):
    """A copy of the everyday folder, as the working folder."""
    monkeypatch.chdir(shutil.copytree(furnished, tmp_path / "everyday"))
    return tmp_path / "everyday"
