"""Writing files that are there to be edited, such as specs, without ever losing an edit.

A hidden file in the folder holds the digest of each file as we wrote it. It is a stored format.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.codes import OUTPUT_NOT_OURS
from bonesmith.base.files import shown
from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.output import inside, staged
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.meta import digest

RECORD = ".bonesmith-drafts.json"
_SPEC = "bonesmith-drafts/1"


class _Record(Struct):
    files: dict[str, str]
    spec: str = _SPEC


@contextmanager
def drafted(out: Path, *, force: bool) -> Iterator[Path]:
    """Yields an empty folder; if the block succeeds, what it holds moves into `out`.

    An earlier draft's files are replaced, or removed, if they are unedited. Anything else in the way is
    refused, unless `force`, and is never removed.
    """
    earlier = _earlier_files(out)
    unedited = {path for path, known in earlier.items() if _digest_of(path) == known}
    try:
        with staged(out, lambda path: force or path in unedited or path == out / RECORD, unedited) as stage:
            yield stage
            files = {}
            for file in sorted(path for path in stage.rglob("*") if path.is_file()):
                name, known = file.relative_to(stage), digest(file.read_bytes())
                # A copy that the user had put there stays theirs, so that no later draft removes it.
                if out / name in unedited or _digest_of(out / name) != known:
                    files[shown(name.as_posix())] = known
            (stage / RECORD).write_bytes(msgspec.json.format(msgspec.json.encode(_Record(files))) + b"\n")
    except Refused as refusal:
        fix = "choose another --out, or move it away; --force replaces it"
        refusal.findings = [
            replace(each, fix=fix) if each.code == OUTPUT_NOT_OURS.name and not force else each
            for each in refusal.findings
        ]
        raise


def _earlier_files(out: Path) -> dict[Path, str]:
    """A record that is lost or damaged vouches for no file. Raises `Refused` if it is a later version's."""
    try:
        file = JsonFile(shown(out / RECORD), "", msgspec.json.decode((out / RECORD).read_bytes()))
        refuse_newer(file, _SPEC)
        record = msgspec.convert(file.data, _Record)
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
        return {}
    return {path: known for name, known in record.files.items() if (path := inside(out, name))}


def _digest_of(path: Path) -> str | None:
    try:
        return digest(path.read_bytes()) if os.path.isfile(path) else None  # noqa: PTH113 (Path's raises)
    except OSError:
        return None
