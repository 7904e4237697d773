"""Spine 4.3 data as a binary skeleton."""

import base64
import hashlib
import re
from typing import Any

from bonesmith.base.findings import Place, Refused
from bonesmith.formats.spine.binary.layout import NAME, array, stated, write_steps
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.skeleton import HASH_BYTES, HEADER, body
from bonesmith.formats.spine.versions import VERSION

_EDITOR_HASH = re.compile(r"[A-Za-z0-9+/]{11}")
_NOWHERE = Place()


def write_binary(data: dict[str, Any], root: Place = _NOWHERE) -> bytes:
    """`data` is the JSON data of a sound 4.3 skeleton, and is not changed. Editor data is included.

    Raises `Refused` with everything that the format cannot hold, each pointing into `data` from `root`.
    """
    header = stated(data, "skeleton", {})
    head, rest = Sink(root / "skeleton"), Sink(root)
    head.data += _hash(header.get("hash"))
    head.text(stated(header, "spine", VERSION))
    write_steps(head, HEADER, header)
    # The table of strings comes before the body, which is what fills it.
    write_steps(rest, body(is_4_3=True), data)
    array(NAME).write(head, list(rest.indices["string"]))
    if head.findings or rest.findings:
        raise Refused(*head.findings, *rest.findings)
    return bytes(head.data + rest.data)


def _hash(text: str | None) -> bytes:
    """The editor's JSON spells the eight bytes in base 64. Any other text is boiled down to eight."""
    if not text:
        return bytes(HASH_BYTES)
    if _EDITOR_HASH.fullmatch(text):
        return base64.b64decode(text + "=")
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:HASH_BYTES]
