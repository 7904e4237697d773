"""Whatever the bytes, the answer is a finding that says where, or data that can be used."""

import json
import random
import re
import tracemalloc

import pytest

from bonesmith.base.findings import Refused
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import sample_frames
from bonesmith.formats.spine.binary.read import read_binary
from bonesmith.formats.spine.binary.write import write_binary
from support.binary import EXTREMES, damaged, small
from support.needs import shared_data
from support.random_skeleton import ATLAS, RandomSkeleton

KEYED = {
    "bones": {"arm": {"rotate": [{"curve": [0, 0, 1, 1]}, {"time": 1}]}},
    "attachments": {"default": {"hand": {"quad": {"deform": [{"vertices": [1, 2]}]}}}},
    "drawOrder": [{"offsets": [{"slot": "hand", "offset": 0}]}],
}
SMALL = write_binary(small(animations={"a": KEYED}))


def read_or_refuse(data):
    """Whether it was read."""
    try:
        json.dumps(read_binary(data, "a.skel"), allow_nan=False, ensure_ascii=False).encode()
    except Refused as refusal:
        (finding,) = refusal.findings
        if finding.code != "BINARY_VERSION":
            assert finding.code == "BINARY_CORRUPT"
            assert int(re.match(r"at byte (\d+) of \d+, reading \S", finding.message)[1]) <= len(data)
        return False
    return True


@pytest.mark.parametrize("name", [None, "spine/4.3/coin/coin-pro.skel"])
def test_every_truncation_is_refused(name):
    data = shared_data(name).read_bytes() if name else SMALL
    assert read_or_refuse(data)
    assert not any(read_or_refuse(data[:size]) for size in range(len(data)))


def test_an_extreme_value_at_every_byte_allocates_little():
    tracemalloc.start()
    try:
        for at in range(len(SMALL)):
            for value in EXTREMES:
                read_or_refuse(SMALL[:at] + value + SMALL[at + 1 :])
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("seed", range(5))
def test_a_damaged_file_is_refused_or_poses(seed, tmp_path):
    data, dice = write_binary(RandomSkeleton(seed).document()), random.Random(seed)
    if seed == 0:
        data = shared_data("spine/4.2/cloud-pot/cloud-pot.skel").read_bytes()
    (tmp_path / "a.atlas").write_text(
        shared_data("spine/4.2/cloud-pot/cloud-pot.atlas").read_text() if seed == 0 else ATLAS
    )
    posed = 0
    for _ in range(40):
        (tmp_path / "a.skel").write_bytes(broken := damaged(data, dice))
        if not read_or_refuse(broken):
            continue
        try:
            model, _ = load(tmp_path / "a.skel")
            posed += len(list(sample_frames(Poser(model), model.animations[0].name, 2)))
        except Refused as refusal:
            assert all(finding.file and finding.fix for finding in refusal.findings)
    assert posed
