import os

import pytest
from hypothesis import settings

from bonesmith.cli.main import run
from support.cli import Outcome

# A sanitizer preloaded into this process would break the programs that tests start.
os.environ.pop("LD_PRELOAD", None)
pytest.register_assert_rewrite("support.oracle")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process, and returns its `Outcome`. A bug raises."""
    monkeypatch.setenv("BONESMITH_DEBUG", "1")

    def invoke(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return invoke
