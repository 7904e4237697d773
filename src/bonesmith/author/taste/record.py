"""Keeping answers on disk as they are given."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path

from bonesmith.base.codes import OUTPUT_UNWRITABLE
from bonesmith.base.files import read_text, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.output import staged
from bonesmith.formats.sprites.codes import SPRITE_PREF_CUT
from bonesmith.formats.sprites.pref_file import (
    HEADER,
    Choice,
    Pair,
    Preferences,
    base_text,
    choice_text,
    pair_text,
    read_pref,
)

NOTES = "taste.md"


class Record:
    """A `.pref` file that only grows. Call `prepare` before the first answer."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: Path | None = None
        self._lock = threading.Lock()

    def read(self) -> Preferences:
        """Refuses a file of another kind, which is how a wrong path is kept from being written to."""
        with self._lock:
            return read_pref(self.path) if os.path.exists(self.path) else Preferences(file=shown(self.path))  # noqa: PTH110

    def prepare(self, pairs: Sequence[Pair]) -> None:
        """Adds the new questions, all or none, and leaves the file as UTF-8 that ends in a whole line."""
        before = self.read()
        text = (read_text(self.path) if os.path.exists(self.path) else "") or HEADER  # noqa: PTH110
        if any(finding.code == SPRITE_PREF_CUT.name for finding in before.findings):
            whole, _, cut = text.rpartition("\n")
            text = f"{whole}\n# cut short: {cut.rstrip(chr(0))}"
        bases = dict.fromkeys(each.base for pair in pairs for each in (pair.left, pair.right))
        lines = [text.rstrip("\n\x1a") + "\n", *map(base_text, bases), *map(pair_text, pairs)]
        target = self.path.resolve()
        with staged(target.parent, lambda _: True) as stage:
            _append(stage / target.name, "".join(lines))

    def answer(self, *choices: Choice) -> None:
        """Returns once they are on the disk."""
        with self._lock:
            _append(self.path, "".join(map(choice_text, choices)))

    def remark(self, text: str, subject: str) -> None:
        """Adds a person's own words to the notes beside the file."""
        if text := text.strip():
            path = self.path.with_name(NOTES)
            with self._lock:
                gap = "\n" if path.is_file() and path.stat().st_size else ""
                _append(path, f"{gap}## {subject} ({shown(self.path.name)})\n\n{text}\n")
                self.notes = path


def _append(path: Path, text: str) -> None:
    try:
        with path.open("ab", buffering=0) as file:
            size, data = file.tell(), text.encode("utf-8", "replace")
            try:
                while data:
                    data = data[file.write(data) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(size)  # Half a line would spoil the next one too.
                raise
    except OSError as error:
        message = f'"{shown(path.name)}" cannot be written: {error.strerror}'
        fix = "free some space, or allow writing to it"
        raise Refused(OUTPUT_UNWRITABLE.fail(message, Place(shown(path)), fix=fix)) from None
