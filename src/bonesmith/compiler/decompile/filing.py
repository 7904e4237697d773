"""Which file each region's image goes to, and which names the specs give the regions."""

from pathlib import PurePosixPath

from bonesmith.base.names import folded
from bonesmith.base.output import safe_names
from bonesmith.formats.spine.write import atlas_fault

_LONGEST_PATH = 200  # bytes; with the output folder before it, within what every system allows
_SUFFIX = ".png"


class Filing:
    """Hands out relative paths that stay inside their folder and are distinct on every file system."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()
        self._tries: dict[str, int] = {}

    def file(self, region: str, suffix: str, *, is_file_name: bool = False) -> str:
        """A path as like the name as can be. A twin goes into a numbered folder, and keeps its file name.

        `is_file_name` says that a file on this system already has the name.
        """
        return (
            self._claim(region if is_file_name and "\\" not in region else _safe_path(region), [suffix])
            + suffix
        )

    def sequence(self, path: str, numbers: list[str]) -> str:
        """The `path` for a sequence, whose frames are found by name: `path`, a number, then ".png"."""
        return self._claim(_safe_path(path + "0").removesuffix("0"), [each + _SUFFIX for each in numbers])

    def _claim(self, stem: str, endings: list[str]) -> str:
        free, key = stem, folded(stem)
        while not all(self._is_free(free + ending) for ending in endings):
            self._tries[key] = self._tries.get(key, 1) + 1
            free = f"{self._tries[key]}/{stem}"
        self._files.update(folded(free + ending) for ending in endings)
        self._folders.update(_folders(free + endings[0]))
        return free

    def _is_free(self, path: str) -> bool:
        is_taken = folded(path) in self._files or folded(path) in self._folders
        return not is_taken and self._files.isdisjoint(_folders(path))


def nameable(region: str, taken: set[str]) -> str:
    """The name, or one like it that an atlas can hold, which is then added to `taken`."""
    if region and not atlas_fault(region):
        return region
    stem = "".join("_" if letter == ":" or letter < " " else letter for letter in region)
    name = stem = stem.replace("\ufeff", "").strip() or "_"
    count = 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}"
    taken.add(name)
    return name


def _safe_path(name: str) -> str:
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")] or ["_"]
    safe = [safe_names([part])[part] for part in parts]
    path = "/".join(safe)
    return path if len(path.encode()) <= _LONGEST_PATH else safe[-1]


def _folders(path: str) -> list[str]:
    return [folded(str(parent)) for parent in PurePosixPath(path).parents]
