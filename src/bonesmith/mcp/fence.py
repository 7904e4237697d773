"""Keeping a process's reads and writes under one folder.

Python raises an audit event before it opens, lists, makes, moves or removes a file. Checking there
covers every path alike, whether it came from an argument or from inside a spec, an atlas or a recipe,
and no reader has to know. It guards against paths, not against code: no tool runs code from the folder.
"""

import errno
import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place
from bonesmith.mcp.codes import OUTSIDE_FOLDER

REFUSED = "it is outside the server's folder"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_LISTINGS = ("os.listdir", "os.scandir")
# How many of an event's first arguments are paths.
_CHANGES = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate", "shutil.rmtree"), 1),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime", "os.setxattr", "os.removexattr"), 1),
    **dict.fromkeys(("os.rename", "os.link", "os.symlink", "_winapi.CopyFile2"), 2),
}
_IMPORTERS = ("<frozen importlib._bootstrap", "<frozen zipimport")
# It names files relative to an open folder and follows no link, and its top has been checked.
_TREE_REMOVER = "_rmtree_safe_fd"


class Fence:
    """`folder` may be read and written. Python's libraries, this package and `readable` may be read."""

    def __init__(self, folder: Path, readable: Iterable[Path] = ()) -> None:
        self.folder = _real(folder)
        libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
        self._import_path = set(map(_real, sys.path))
        self._installed = [*map(_real, libraries), _real(Path(__file__).parents[1]), *map(_real, readable)]
        self.refusals: dict[str, Finding] = {}
        """By path. A reader may catch the error and carry on, so they are kept here too."""

    def close(self) -> None:
        """For the rest of the process's life, and in its forks."""
        sys.addaudithook(self._audit)

    def holds(self, path: str | Path) -> bool:
        return _real(path).is_relative_to(self.folder)

    def refusal(self, path: str) -> Finding:
        """Never says where a link leads."""
        name = shown(path)
        is_linked = Path(os.path.abspath(path)).is_relative_to(self.folder)  # noqa: PTH100 (keeps links)
        if self.holds(path):
            message, fix = f'"{name}" is among installed programs', "write somewhere else in the folder"
        else:
            how = "leads by a link out of" if is_linked else "is outside"
            message = f'"{name}" {how} the folder that the server was started for'
            fix = f'use a path under "{shown(self.folder)}", or ask the user to copy the files there'
        return OUTSIDE_FOLDER.fail(message, Place(name), fix=fix, found=name)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            paths, writes = arguments[:1], bool(arguments[2] & _WRITING)
        elif event in _LISTINGS:
            paths, writes = arguments[:1], False
        elif event in _CHANGES:
            paths, writes = arguments[: _CHANGES[event]], True
        else:
            return
        caller = sys._getframe(1).f_code
        if caller.co_filename.startswith(_IMPORTERS) or caller.co_name.startswith(_TREE_REMOVER):
            return
        # A descriptor was checked when it was opened, and None is the working folder.
        for path in (os.fsdecode(each) for each in paths if not isinstance(each, int | None)):
            if not self._allows(path, writes):
                self.refusals.setdefault(path, self.refusal(path))
                raise PermissionError(errno.EACCES, REFUSED, path)

    def _allows(self, path: str, writes: bool) -> bool:
        if path == os.devnull:
            return True
        real = _real(path)
        # A project often holds its own virtual environment, where a written file would be run.
        if any(map(real.is_relative_to, self._installed)):
            return not writes
        if not writes and self._is_metadata(real):
            return True
        # Removing or replacing a link changes the folder that holds it, wherever it leads.
        return real.is_relative_to(self.folder) and (
            not writes or real == self.folder or self.holds(Path(path).parent)
        )

    def _is_metadata(self, real: Path) -> bool:
        """A library that looks up a version searches every entry of the import path."""
        in_record = real.parent.suffix in (".dist-info", ".egg-info")
        return (real.parents[1] if in_record else real) in self._import_path


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
