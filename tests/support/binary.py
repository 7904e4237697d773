"""Binary skeletons for tests: small ones, ones in the 4.2 layout, and damaged ones."""

import copy
import json

from bonesmith.base.findings import Place
from bonesmith.formats.spine.binary.layout import NAME, array, write_steps
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.skeleton import HASH_BYTES, HEADER, body
from bonesmith.formats.spine.binary.write import write_binary
from support.random_skeleton import ATLAS

QUAD = {
    "type": "mesh",
    "path": "plain",
    "uvs": [0, 0, 1, 0, 1, 1, 0, 1],
    "triangles": [0, 1, 2, 2, 3, 0],
    "vertices": [0, 0, 9, 0, 9, 9, 0, 9],
    "hull": 4,
}
# The largest count, -1, a number of more than 32 bits, a large count, NaN, infinity and the largest float.
EXTREMES = [
    bytes.fromhex(text)
    for text in ("ffffffff07", "ffffffff0f", "ffffffffff", "ffff7f", "7fc00000", "ff800000", "7f7fffff")
]


def small(**parts):
    """Two bones and a mesh, in the form that the reader gives."""
    return copy.deepcopy(
        {
            "skeleton": {"spine": "4.3.13"},
            "bones": [{"name": "root"}, {"name": "arm", "parent": "root", "x": 12.3}],
            "slots": [{"name": "hand", "bone": "arm", "attachment": "quad"}],
            "skins": [{"name": "default", "attachments": {"hand": {"quad": QUAD}}}],
        }
        | parts
    )


def write_twins(folder, data, atlas=ATLAS, encode=write_binary):
    """Writes the skeleton as JSON and as binary, with their atlas, and returns the two paths."""
    (folder / "twin.atlas").write_text(atlas, encoding="utf-8")
    (folder / "twin.json").write_text(json.dumps(data))
    (folder / "twin.skel").write_bytes(encode(data))
    return folder / "twin.json", folder / "twin.skel"


def binary_4_2(data):
    """Runs the 4.2 layout backwards, so that the official reader can check what few real files use."""
    data = copy.deepcopy(data)
    for skin in data["skins"]:
        for named in skin.get("attachments", {}).values():
            for attachment in named.values():
                attachment["source"] = attachment.get("parent")
    head, rest = Sink(Place()), Sink(Place())
    head.data += bytes(HASH_BYTES)
    head.text(data["skeleton"]["spine"])
    write_steps(head, HEADER, data["skeleton"])
    write_steps(rest, body(is_4_3=False), data)
    array(NAME).write(head, list(rest.indices["string"]))
    assert head.findings + rest.findings == []
    return bytes(head.data + rest.data)


def damaged(data, random):
    """A copy with a few bytes flipped, replaced, lost or added."""
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 1, 2, 5])):
        at = random.randrange(len(data))
        match random.randrange(6):
            case 0 | 1:
                data[at] ^= 1 << random.randrange(8)
            case 2:
                data[at] = random.choice([0, 1, 0x7F, 0x80, 0xFF, random.randrange(256)])
            case 3:
                data[at : at + random.choice([1, 4])] = random.choice(EXTREMES)
            case 4:
                del data[at : at + random.randint(1, 8)]
            case 5:
                data[at:at] = random.randbytes(random.randint(1, 8))
    return bytes(data)
