import pytest

from support.reviewing import build_signal, reviewing


@pytest.fixture
def build(tmp_path):
    return build_signal(tmp_path)


@pytest.fixture
def client(build):
    with reviewing(build) as running:
        yield running
