"""The stored top-down rig and animation, to alter one field at a time."""

import json
from pathlib import Path

import pytest

from bonesmith.base.findings import Refused

STORED = Path(__file__).parents[1] / "stored" / "topdown-1"


def scout() -> dict:
    return json.loads((STORED / "scout.rig.json").read_text())


def recoil() -> dict:
    return json.loads((STORED / "recoil.anim.json").read_text())


def altered(table, pointer, value):
    *steps, last = (int(step) if step.isdigit() else step for step in pointer.split("/")[1:])
    inner = table
    for step in steps:
        inner = inner[step]
    inner[last] = value
    return table


def refusals(read, *arguments):
    with pytest.raises(Refused) as caught:
        read(*arguments)
    assert all(finding.fix for finding in caught.value.findings)
    return caught.value.findings


def spots(findings):
    return [(finding.code, finding.pointer) for finding in findings]
