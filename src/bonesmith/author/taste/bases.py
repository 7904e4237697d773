"""The motions that candidates are made from, and making a recorded candidate again."""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import count
from pathlib import Path

from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.codes import TASTE_BASE_CHANGED
from bonesmith.author.taste.styles import styled, table_checksum
from bonesmith.base.files import locate, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.names import listed
from bonesmith.formats.sprites.mot_file import read_mot
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.pref_file import Base, Candidate


def load_bases(
    poser: Poser, kind: str, files: Sequence[Path], pref: Path, known: Collection[Base]
) -> dict[Base, Motion]:
    """The motions in `files`, or else the canned `kind`. No name that `pref` knows is given to another."""
    bases: dict[Base, Motion] = {}
    for path in files:
        motion = read_mot(path)
        file = shown(Path(os.path.relpath(path.resolve(), pref.resolve().parent)).as_posix())
        checksum, stem = table_checksum(motion), shown(path.stem)
        others = [base for base in (*known, *bases) if (base.file, base.checksum) != (file, checksum)]
        taken = {base.name for base in others}
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        bases[Base(next(name for name in names if name not in taken), file, checksum)] = motion
    # A kind's checksum is of its table before fitting, so that retouching the sprite voids no choice.
    return bases or {Base(kind, None, table_checksum(canned(kind))): canned(kind, poser=poser)}


def remade(candidates: Iterable[Candidate], pref: Path, poser: Poser) -> list[Motion]:
    motion_of = cache(lambda base: base_motion(base, pref, poser))
    return [styled(poser, motion_of(each.base), each.style, each.amount) for each in candidates]


def base_motion(base: Base, pref: Path, poser: Poser) -> Motion:
    """Raises `Refused` rather than return another motion than the one that was judged."""
    if base.file is None:
        if base.name not in KINDS:
            fix = f"name one of {listed(KINDS)}, give the base its file="
            raise _changed(f'the base "{base.name}" is no kind of motion', pref, fix)
        motion = canned(base.name)
    elif path := locate(pref.resolve().parent, base.file):
        motion = read_mot(path)
    else:
        fix = "put it back, correct file= on its `base` line (it is relative to this file)"
        raise _changed(f'the base "{base.file}" is missing', pref, fix)
    if base.checksum not in (None, table_checksum(motion)):
        message = f'the base "{base.file or base.name}" has changed since its pairs were chosen'
        raise _changed(message, pref, "put the old one back, remove checksum= to restyle the new one")
    return motion if base.file else canned(base.name, poser=poser)


def _changed(message: str, pref: Path, fix: str) -> Refused:
    return Refused(
        TASTE_BASE_CHANGED.fail(message, Place(shown(pref)), fix=f"{fix}, or ask again in a new file")
    )
