"""A cut or garbled atlas gets findings that say where, or still poses."""

import random

import pytest

from bonesmith.base.findings import Refused
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.sample import sample_frames
from support.binary import damaged
from support.random_skeleton import ATLAS, write_random_skeleton


def findings_with(skeleton, atlas):
    skeleton.with_suffix(".atlas").write_bytes(atlas)
    try:
        model, _ = load(skeleton)
        assert list(sample_frames(Poser(model), None, 1))
    except Refused as refusal:
        assert all(each.file and (each.line or each.pointer) and each.fix for each in refusal.findings)
        return refusal.findings
    return []


def test_every_truncation(tmp_path):
    skeleton = write_random_skeleton(tmp_path, 1)
    assert findings_with(skeleton, ATLAS.encode()) == []
    for size in range(len(ATLAS)):
        findings_with(skeleton, ATLAS[:size].encode())


@pytest.mark.parametrize("seed", range(3))
def test_garbled_bytes(seed, tmp_path):
    skeleton, dice = write_random_skeleton(tmp_path, seed), random.Random(seed)
    assert sum(bool(findings_with(skeleton, damaged(ATLAS.encode(), dice))) for _ in range(40)) > 10
