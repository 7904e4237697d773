"""Hidden working folders that do not outlive their run for long, even one that was killed outright.

A run holds a lock on its folder, and the system lets go of it however the process ends. A folder that
nobody holds was therefore abandoned, and the next run in that place removes it.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bonesmith.base.codes import OUTPUT_UNWRITABLE
from bonesmith.base.findings import Place, Refused

if sys.platform != "win32":
    import fcntl

_NAME = re.compile(r"\.bonesmith-\d+-[0-9a-f]{8}\.tmp")


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a new, empty folder in `parent`, and removes it afterwards."""
    _sweep(parent)
    with ExitStack() as stack:
        while True:
            folder = parent / f".bonesmith-{os.getpid()}-{os.urandom(4).hex()}.tmp"
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            folder.mkdir()
            _lock(folder, stack, wait=True)
            if folder.is_dir():  # Another run may have swept it before we had the lock.
                break
        yield folder


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yields a new folder among the system's temporary files. Raises `Refused` if it cannot be written to."""
    from tempfile import TemporaryDirectory

    try:
        with TemporaryDirectory(prefix="bonesmith-") as folder:
            yield Path(folder)
    except OSError as error:
        message = f"the temporary folder cannot be written to: {error.strerror or error}"
        fix = "free some space, or point TMPDIR at a folder that you can write to"
        raise Refused(OUTPUT_UNWRITABLE.fail(message, Place(), fix=fix)) from None


def _sweep(parent: Path) -> None:
    with suppress(OSError):
        for name in filter(_NAME.fullmatch, os.listdir(parent)):  # noqa: PTH208 (no Path for each entry)
            with ExitStack() as stack:
                if _lock(parent / name, stack, wait=False):
                    shutil.rmtree(parent / name, ignore_errors=True)


def _lock(folder: Path, stack: ExitStack, *, wait: bool) -> bool:
    """Whether we now hold `folder`, until `stack` closes. Where folders cannot be locked, none is swept."""
    if sys.platform == "win32":
        return False
    try:
        handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        stack.callback(os.close, handle)
        fcntl.flock(handle, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
