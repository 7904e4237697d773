"""What some tests need from outside the repository. Absent, it skips them; under CI it fails them."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
SHARED = REPOSITORY.parent / "shared"


def need(present, what):
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


def need_program(name):
    need(shutil.which(name), f"`{name}` on PATH")


def need_module(name):
    # A folder of tests, such as `mcp`, is found too: as a namespace package, which has no origin.
    found = importlib.util.find_spec(name.partition(".")[0])
    need(found and found.origin, f"the module `{name}`")
    return importlib.import_module(name)


def shared_data(relative):
    """A path under the folder of real files that other people made."""
    path = SHARED / "data" / relative
    need(path.exists(), f"../shared/data/{relative}")
    return path


def each_shared(pattern):
    """Test parameters: the matching paths for `shared_data`, or one that is missing if there are none."""
    found = sorted((SHARED / "data").glob(pattern))
    return [path.relative_to(SHARED / "data").as_posix() for path in found] or [pattern]
