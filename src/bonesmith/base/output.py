"""Writing a set of files so that a failed or killed run leaves the old output whole."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bonesmith.base.codes import OUTPUT_NOT_OURS, OUTPUT_UNWRITABLE
from bonesmith.base.files import missing, native, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.names import folded
from bonesmith.base.scratch import scratch_folder
from bonesmith.base.signals import stops_delayed

_RESERVED = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(1, 10))}
_LONGEST_NAME = 120  # bytes; leaves room for a suffix within the usual 255


@contextmanager
def staged(out: Path, is_ours: Callable[[Path], bool], stale: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields an empty folder; if the block succeeds, what it holds moves into `out`.

    `is_ours` says whether an existing file is one that we wrote, and so may be replaced.
    Files in `stale` are removed if they are ours and were not written again. If anything is in the
    way, or the block raises, `out` is left as it was, and is not created.
    """
    if os.path.exists(out) and not os.path.isdir(out):  # noqa: PTH110, PTH112 (Path's raise on a long name)
        raise missing(out, "folder")
    try:
        # Inside the nearest existing folder, so that each move is a rename on one file system.
        with scratch_folder(_nearest(out)) as stage:
            yield stage
            _commit(stage, out, is_ours, stale)
    except OSError as error:
        fix = "free some space, or choose a folder that you can write to"
        raise _unwritable(out, error.strerror or str(error), fix) from None


def _nearest(path: Path) -> Path:
    """`path`, or else the closest thing above it that exists."""
    return next((each for each in (path, *path.parents) if os.path.exists(each)), path)  # noqa: PTH110


def _unwritable(path: Path, why: str, fix: str) -> Refused:
    message = f"the output cannot be written: {why}"
    return Refused(OUTPUT_UNWRITABLE.fail(message, Place(shown(path)), fix=fix))


def _commit(stage: Path, out: Path, is_ours: Callable[[Path], bool], stale: Iterable[Path]) -> None:
    moves = {out / file.relative_to(stage): file for file in sorted(stage.rglob("*")) if file.is_file()}
    blocked = [target for target, file in moves.items() if is_in_the_way(target, file.read_bytes, is_ours)]
    folders = {out, *(target.parent for target in moves)}
    blocked += sorted(folder for folder in folders if os.path.lexists(folder) and not folder.is_dir())
    if blocked:
        raise not_ours(blocked)
    leftovers = [path for path in stale if path not in moves and path.is_file() and is_ours(path)]
    _check_folders(folders | {path.parent for path in leftovers}, stage)
    with stops_delayed():
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        for path in leftovers:
            path.unlink()
        for target, file in moves.items():
            file.replace(target)
        emptied = {out / folder for path in leftovers for folder in path.relative_to(out).parents[:-1]}
        for folder in sorted(emptied, reverse=True):
            with suppress(OSError):  # Still holds files.
                folder.rmdir()


def _check_folders(folders: Iterable[Path], stage: Path) -> None:
    """A rename that failed after others had succeeded would leave a mix of old and new."""
    device = stage.stat().st_dev
    for folder in sorted(set(map(_nearest, folders))):
        if not os.access(folder, os.W_OK | os.X_OK):
            raise _unwritable(folder, "this folder is read-only", "allow writing to it, or choose another")
        if folder.stat().st_dev != device:
            why = "this folder is on another file system than the one that holds it"
            raise _unwritable(folder, why, "move it away, or choose another output folder")


def not_ours(paths: Iterable[Path], fix: str = "move it away, or choose another output folder") -> Refused:
    message = "this file is in the way, and is not as bonesmith wrote it"
    return Refused(*(OUTPUT_NOT_OURS.fail(message, Place(shown(path)), fix=fix) for path in paths))


def is_in_the_way(target: Path, replacement: Callable[[], bytes], is_ours: Callable[[Path], bool]) -> bool:
    if not os.path.lexists(target):
        return False
    # Replacing a file with the same bytes loses nothing, whoever wrote it.
    return not target.is_file() or not (is_ours(target) or target.read_bytes() == replacement())


def safe_names(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A file name for each name from a file: one path part, valid anywhere, and unique ignoring case.

    The results are text; pass one through `files.native` to make a path of it.
    """
    used = {folded(name) for name in taken}
    safe: dict[str, str] = {}
    counts: dict[str, int] = {}
    for name in dict.fromkeys(names):
        stem = "".join("_" if letter in '/\\:*?"<>|' or letter < " " else letter for letter in name)
        stem = stem.encode("utf-8", "replace")[:_LONGEST_NAME].decode("utf-8", "ignore").strip(". ")
        if not stem or stem.partition(".")[0].lower() in _RESERVED:
            stem = "_" + stem
        unique = stem
        while folded(unique) in used:
            counts[folded(stem)] = count = counts.get(folded(stem), 1) + 1
            unique = f"{stem}-{count}"
        used.add(folded(unique))
        safe[name] = unique
    return safe


def inside(folder: Path, name: str) -> Path | None:
    """The path that a relative `name` from one of our lists of files means, unless it leaves `folder`."""
    relative = Path(native(name))
    if "\0" in name or relative.anchor or ".." in relative.parts or not relative.parts:
        return None
    return folder / relative
