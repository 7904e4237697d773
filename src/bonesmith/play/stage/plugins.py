"""Running the Python files that a command line names. No scene or recording ever names one."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import cast

from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import read_bytes, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.play.stage.codes import GAME_FAILED
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.view import View

Bot = Callable[[View], int]


def load_game(path: Path | None) -> Game:
    """The file's `game`; with no path, the built-in rules."""
    if path is None:
        return Game()
    game = getattr(_run(path), "game", None)
    if not isinstance(game, Game):
        raise _lacks(path, "game", '`from bonesmith.stage import Game` and `game = Game("NAME")`')
    return game


def load_bot(path: Path) -> Bot:
    bot = getattr(_run(path), "bot", None)
    if not callable(bot):
        raise _lacks(path, "bot", "`def bot(view):`, which returns the keys to hold for one frame")
    return cast(Bot, bot)


@contextmanager
def blaming(*paths: Path | None) -> Iterator[None]:
    """Turns an exception into a finding at the last line of these files that it passed through.

    What they print goes to standard error, so that a command's own output stays readable.
    """
    files = [str(path) for path in paths if path]
    try:
        with redirect_stdout(sys.stderr):
            yield
    except Exception as error:
        if not files or isinstance(error, MemoryError):
            raise
        stack = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
        stack += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        file, line = next((each for each in reversed(stack) if each[0] in files), (files[0], None))
        if isinstance(error, Refused):
            placed = (f if f.file else replace(f, file=shown(file), line=line) for f in error.findings)
            raise type(error)(*placed) from None
        fix = "correct that line" if line else "check what it stores in the world, and what it returns"
        message = f"{type(error).__name__}: {error}".encode(errors="replace").decode()
        raise Refused(GAME_FAILED.fail(message, Place(shown(file), line=line), fix=fix)) from None


def _run(path: Path) -> ModuleType:
    source = read_bytes(path, limits.STATEMENT_BYTES)
    module = ModuleType(f"bonesmith_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)  # As for a script, so that it can import the files beside it.
    try:
        with blaming(path):
            exec(compile(source, str(path), "exec"), module.__dict__)
    finally:
        sys.path.remove(folder)
    return module


def _lacks(path: Path, name: str, lines: str) -> Refused:
    return Refused(GAME_FAILED.fail(f"the file defines no `{name}`", Place(shown(path)), fix=f"add {lines}"))
