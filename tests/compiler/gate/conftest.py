import pytest

from support.exports import Specimen


@pytest.fixture
def specimen(tmp_path, monkeypatch):
    monkeypatch.delenv("BONESMITH_SPINE_CORE", raising=False)
    return Specimen(tmp_path)
