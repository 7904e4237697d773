"""A binary skeleton as the data that a JSON export of the same version would hold."""

import base64
import re
from codecs import BOM_UTF8
from typing import Any

from bonesmith.base.findings import Place, Refused
from bonesmith.formats.spine.binary.codes import BINARY_CORRUPT, BINARY_VERSION
from bonesmith.formats.spine.binary.layout import NAME, array, read_steps
from bonesmith.formats.spine.binary.skeleton import HASH_BYTES, HEADER, body
from bonesmith.formats.spine.binary.source import Source

_READ_VERSIONS = ((4, 2), (4, 3))
_OLDEST_JSON = (3, 8)
_LABEL = re.compile(rb"(\d{1,2})\.(\d{1,2})(\.\d[ -~]*)?")


def read_binary(data: bytes, file: str) -> dict[str, Any]:
    """Reads Spine 4.2 or 4.3. Raises `Refused` for another version, or at the first damaged byte.

    Defaults are left out, and each number is the shortest decimal for its float32. Names resolve and
    numbers are finite; whether the skeleton is sound is for the same checks as JSON to say.
    """
    source = Source(data, file)
    source.trail = ["skeleton"]
    version = _version(source)
    header: dict[str, Any] = {}
    if any(digest := source.take(HASH_BYTES)):
        header["hash"] = base64.b64encode(digest).decode().rstrip("=")
    header["spine"] = source.label = source.name()
    read_steps(source, HEADER, header)
    source.trail = ["strings"]
    source.names["string"] = array(NAME).read(source)
    source.trail = []
    skeleton = {"skeleton": header}
    read_steps(source, body(version == (4, 3)), skeleton)
    # Some packers pad files with zeros. Anything else means that a count was wrong and data is unread.
    if data[source.at :].strip(b"\0"):
        source.fail(f"the skeleton ends here, and {source.left:,} more bytes follow", at=source.at)
    return skeleton


def _version(source: Source) -> tuple[int, int]:
    """The label follows the hash, which is eight bytes since 4.0 and was a string before."""
    data = source.data
    label = _label_at(data, HASH_BYTES) or _label_at(data, max(data[0], 1) if data else 0)
    if label is None:
        raise _no_skeleton(source)
    version = int(label[1]), int(label[2])
    if version in _READ_VERSIONS and label.start() == HASH_BYTES + 1:
        return version
    if version in _READ_VERSIONS:
        raise _no_skeleton(source)
    found = label[0].decode()
    if version > _READ_VERSIONS[-1]:
        fix = "export it from the Spine editor as JSON for version 4.3"
    elif version >= _OLDEST_JSON:
        fix = "export it as JSON from the same editor, or open the project in Spine 4.3 and export from there"
    else:
        fix = "open the project in Spine 4.3 and export it again"
    message = f"this binary skeleton is from Spine {found}, and only binary from 4.2 and 4.3 can be read"
    place = Place(source.file, "/skeleton/spine")
    raise Refused(BINARY_VERSION.fail(message, place, found=found, required="4.2 or 4.3", fix=fix))


def _label_at(data: bytes, offset: int) -> re.Match[bytes] | None:
    """The version label, if the short string at `offset` is whole and is one."""
    if offset >= len(data) or offset + data[offset] > len(data):
        return None
    return _LABEL.fullmatch(data, offset + 1, offset + data[offset])


def _no_skeleton(source: Source) -> Refused:
    start = source.data[:64].removeprefix(BOM_UTF8).lstrip()
    problem = "there is no Spine version label, so this is not a binary skeleton, or its start is damaged"
    fix = "copy or export the file again"
    if re.match(rb'\{\s*"', start):
        problem, fix = "this is JSON text, not a binary skeleton", "rename it to end in .json"
    elif start.startswith(b"version https://git-lfs"):
        problem, fix = "this is a Git LFS pointer, not the skeleton itself", "run `git lfs pull`"
    elif len(source.data) <= HASH_BYTES or len(source.data) < HASH_BYTES + source.data[HASH_BYTES]:
        problem = "the file ends before its version label does"
    size = len(source.data)
    message = f"at byte {min(HASH_BYTES, size)} of {size}, reading /skeleton/spine: {problem}"
    return Refused(BINARY_CORRUPT.fail(message, Place(source.file, "/skeleton/spine"), fix=fix))
