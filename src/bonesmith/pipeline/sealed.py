"""Writing single files that carry their own seal, so that a rerun replaces ours and never the user's."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from bonesmith.base.output import is_in_the_way, not_ours, staged
from bonesmith.formats.pictures.seal import is_sealed


def write_sealed(files: Mapping[Path, bytes], *, force: bool = False) -> None:
    """Writes each file whole. If one is in the way and has no sound seal, none is written, unless `force`."""

    def is_ours(path: Path) -> bool:
        return force or is_sealed(path)

    # Each folder is committed by itself, so all of them are looked at first.
    if blocked := [path for path, data in files.items() if is_in_the_way(path, data.__bytes__, is_ours)]:
        raise not_ours(blocked, "choose another name, or move it away; --force replaces a file")
    with ExitStack() as stack:
        stages: dict[Path, Path] = {}
        for path, data in files.items():
            if path.parent not in stages:
                stages[path.parent] = stack.enter_context(staged(path.parent, is_ours))
            (stages[path.parent] / path.name).write_bytes(data)
