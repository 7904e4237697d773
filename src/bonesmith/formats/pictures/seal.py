"""How a file says that bonesmith wrote it, and that nobody has changed it since.

Near its end, in a field that readers skip, a sealed file holds `bonesmith:` and the CRC-32 of every
byte before that word. A bare signature would not do: editors carry such fields over when they save.
"""

import re
from pathlib import Path

from isal.isal_zlib import crc32

_WORD = b"bonesmith:"
LENGTH = len(_WORD) + 8
# What each format needs to close the field and the file: JSON, HTML, text, GIF, PNG, or nothing.
_ENDING = re.compile(
    _WORD + rb'([0-9a-f]{8})(?:"\n}\n| -->\n|(?<=# .{18})\n|\x00;|....\x00{4}IEND\xaeB`\x82|)\Z', re.DOTALL
)
_TAIL = LENGTH + 16
_BLOCK = 1 << 20


def seal_for(before: bytes) -> bytes:
    """The seal that follows these bytes."""
    return _seal(crc32(before))


def seal_for_file(path: Path) -> bytes:
    """The seal that follows everything now in the file."""
    return _seal(_file_crc(path, path.stat().st_size))


def append_seal(path: Path, closing: bytes = b"") -> None:
    seal = seal_for_file(path)
    with path.open("ab") as file:
        file.write(seal + closing)


def sealed_json(text: bytes) -> bytes:
    """An indented JSON object with the seal as its last field, `generator`."""
    before = text.rstrip().removesuffix(b"}").rstrip() + b',\n  "generator": "'
    return before + seal_for(before) + b'"\n}\n'


def sealed_html(text: bytes) -> bytes:
    """A page with the seal in a comment at its end."""
    before = text + b"<!-- "
    return before + seal_for(before) + b" -->\n"


def sealed_text(text: str) -> bytes:
    """Lines of text with the seal in a `#` comment as the last."""
    before = text.rstrip("\n").encode() + b"\n# "
    return before + seal_for(before) + b"\n"


def is_sealed(path: Path) -> bool:
    try:
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.seek(max(0, path.stat().st_size - _TAIL))
            found = _ENDING.search(file.read())
        return found is not None and int(found[1], 16) == _file_crc(path, start + found.start())
    except OSError:
        return False


def _seal(crc: int) -> bytes:
    return b"%s%08x" % (_WORD, crc)


def _file_crc(path: Path, length: int) -> int:
    crc = 0
    with path.open("rb") as file:
        for at in range(0, length, _BLOCK):
            crc = crc32(file.read(min(_BLOCK, length - at)), crc)
    return crc
