"""A10 against the official runtime: it fails what breaks there, and names the cause."""

import pytest

from bonesmith.compiler.gate.rules import stepping
from support.exports import BODY, verdict
from support.oracle import ask, assert_steps

SCALE = "/animations/push/bones/upper/scale"
# Two bones of length 10 reach for (12, 0) while the parent is flat.
COLLAPSE = {"/bones/3/y": 0, SCALE: [{}, {"time": 0.3125, "y": 0}, {"time": 0.5}]}


def only_finding(specimen):
    (finding,) = [each for each in specimen.gate().findings if each.severity == "fail"]
    assert finding.code == "A10_NO_NAN_AFTER_STEPPING"
    return finding


def test_the_specimen_steps(specimen):
    assert_steps(specimen.write())


def test_a_zero_scale_key_between_frames_is_named_with_bone_and_time(specimen):
    finding = only_finding(specimen.edit(COLLAPSE))
    assert finding.pointer == f"{SCALE}/1/y"
    assert (
        'is not finite in animation "push" at t=0.3125: bone "upper" scale is keyed to 0' in finding.message
    )
    assert ask("step", specimen.write(), fps=16)["broken"]


def test_the_suggested_scale_mends_it(specimen):
    assert specimen.edit(COLLAPSE | {f"{SCALE}/1/y": 0.001}).gate().ok
    assert ask("step", specimen.write(), fps=16)["broken"] == []


def test_a_flip_through_zero_is_told_to_step(specimen):
    finding = only_finding(specimen.edit(COLLAPSE | {SCALE: [{}, {"time": 0.5, "y": -1}]}))
    assert (finding.pointer, "stepped" in finding.fix) == (f"{SCALE}/0", True)
    assert specimen.edit({f"{SCALE}/0/curve": "stepped"}).gate().ok


def test_a_constraint_that_only_a_skin_brings_is_stepped(specimen):
    specimen.edit(COLLAPSE | {"/constraints/0/skin": True})
    assert specimen.gate().ok
    specimen.edit({"/skins/-": {"name": "armed", "ik": ["reach"]}})
    assert 'with skin "armed"' in only_finding(specimen).message


@pytest.mark.parametrize(
    "pointer", ["/bones/8/x", f"{BODY}/width", "/animations/push/bones/mass/translate/1/x"]
)
def test_a_number_past_float32_is_pointed_at(specimen, pointer):
    assert only_finding(specimen.edit({pointer: 1e300})).pointer == pointer


def test_a_massless_spring_fails_a_bare_export(specimen):
    assert only_finding(specimen.edit({"/constraints/1/mass": 0}).bare()).pointer == "/constraints/1/mass"


def test_thinned_stepping_says_so_and_keeps_the_zero_keys(specimen, monkeypatch):
    monkeypatch.setattr(stepping, "_MOST_WORK", 100)
    monkeypatch.setattr(stepping, "_FEWEST_TIMES", 1)
    assert verdict(specimen.gate(), "A10").detail.startswith("stepped at one in")
    assert only_finding(specimen.edit(COLLAPSE)).pointer == f"{SCALE}/1/y"
