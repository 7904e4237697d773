"""Reading files as people save them, and finding them as people name them."""

import codecs
import os
import stat
import unicodedata
from pathlib import Path

from bonesmith.base import limits
from bonesmith.base.codes import FILE_UNREADABLE, PATH_MISSING, TEXT_ENCODING
from bonesmith.base.findings import Misuse, Place, Refused
from bonesmith.base.names import nearest

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def shown(path: os.PathLike[str] | str) -> str:
    """A path as text for findings and files, whatever the locale decoded it as."""
    return os.fsencode(path).decode("utf-8", "replace")


def native(name: str) -> str:
    """A name from a file as the system spells it: UTF-8 bytes, whatever the locale."""
    return os.fsdecode(name.encode("utf-8", "replace"))


def missing(path: Path, what: str = "file") -> Misuse:
    """The error for a given path that is absent or is not a `what` ("file" or "folder")."""
    name = shown(path)
    if os.path.exists(path):  # noqa: PTH110 (Path.exists raises on an over-long name)
        message = f'"{name}" is not a {what}'
        return Misuse(PATH_MISSING.fail(message, Place(name), fix=f"give the path of a {what}"))
    if _is_barred(path):
        message = f'"{name}" is inside a folder that you may not enter'
        return Misuse(PATH_MISSING.fail(message, Place(name), fix="check the permissions along its path"))
    close = nearest(shown(path.name), entry_names(path.parent))
    fix = f'did you mean "{shown(path.with_name(native(close)))}"?' if close else "check the path"
    return Misuse(PATH_MISSING.fail(f'there is no {what} "{name}"', Place(name), fix=fix))


def _is_barred(path: Path) -> bool:
    try:
        path.stat()
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)
    return False


def read_bytes(path: Path, limit: limits.Limit) -> bytes:
    place = Place(shown(path))
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise missing(path)
        limit.check(status.st_size, place, "split the file")
        with path.open("rb") as file:
            # A pipe or a device has no size, so the read is bounded too.
            data = file.read(status.st_size + 1 if stat.S_ISREG(status.st_mode) else limit.most + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):  # ValueError: a NUL in the path.
        raise missing(path) from None
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        raise Refused(FILE_UNREADABLE.fail(message, place, fix="check its path and permissions")) from None
    limit.check(len(data), place, "split the file")
    return data


def read_text(path: Path) -> str:
    """The file's text with `\\n` line ends and no byte-order mark."""
    return decode_text(read_bytes(path, limits.TEXT_BYTES), shown(path))


def decode_text(data: bytes, file: str) -> str:
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"the file is not {encoding.upper()} text (byte 0x{data[error.start]:02x})"
        raise Refused(TEXT_ENCODING.fail(message, Place(file, line=line), fix="save it as UTF-8")) from None
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Our formats begin with an ASCII character, so a NUL beside it gives UTF-16 away.
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def locate(folder: Path, name: str) -> Path | None:
    """The file or folder that `name`, written inside a file, means relative to `folder`.

    Windows separators and either Unicode normal form are accepted. The result is spelt as on disk.
    """
    if "\0" in name:
        return None
    relative = Path(native(name.replace("\\", "/")))
    if os.path.exists(folder / relative):  # noqa: PTH110
        return folder / relative
    found = folder
    for part in relative.parts:
        if os.path.exists(found / part):  # noqa: PTH110
            found /= part
            continue
        twins = [entry for entry in _entries(found) if _composed(entry) == _composed(part)]
        if not twins:
            return None
        found /= twins[0]
    return found


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", shown(name))


def entry_names(folder: Path) -> list[str]:
    """What a folder holds, as sorted text. Empty if it cannot be listed."""
    return [shown(entry) for entry in _entries(folder)]


def is_plain_utf8(data: bytes) -> bool:
    """Whether a reader that assumes UTF-8 with no byte-order mark would see the same text."""
    return encoding_of(data) == "utf-8" and not data.startswith(codecs.BOM_UTF8)


def _entries(folder: Path) -> list[str]:
    try:
        return sorted(entry.name for entry in folder.iterdir())
    except (OSError, ValueError):
        return []
