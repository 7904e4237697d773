"""The JSON Schemas accept what the reader accepts, and the reference tables are current."""

import json
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from bonesmith.cli.main import run
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spec.schema import SPECS, json_schema
from bonesmith.learn.reference import reference
from support.docs import assert_current
from support.random_specs import random_project
from support.specs import creature, cut
from support.whole_specs import stagehand

VALIDATORS = {kind: Draft202012Validator(json_schema(kind)) for kind in SPECS}
SKIN = "/rig/skins/default"
ACT = "/motion/animations/act"


@pytest.mark.parametrize("kind", SPECS)
def test_the_command_prints_a_valid_schema(kind, capsys):
    assert run(["schema", kind]) == 0
    schema = json.loads(capsys.readouterr().out)
    Draft202012Validator.check_schema(schema)
    assert run(["schema", kind, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["result"] == schema


def test_another_kind_is_a_wrong_invocation():
    assert run(["schema", "atlas"]) == 2


@pytest.mark.parametrize("kind", ["rig", "motion"])
def test_the_demo_fits(kind):
    text = (files("bonesmith.learn") / "demo_assets" / f"{kind}.json").read_text(encoding="utf-8")
    VALIDATORS[kind].validate(json.loads(text))


@pytest.mark.parametrize("make", [creature, cut, stagehand, lambda folder: random_project(folder, 1)])
def test_valid_specs_fit(make, tmp_path):
    project = make(tmp_path)
    for kind, validator in VALIDATORS.items():
        if (spec := getattr(project, kind)) is not None:
            validator.validate(spec | {"$schema": f"./{kind}.schema.json"})


@pytest.mark.parametrize(
    ("pointer", "value", "fits"),
    [
        (f"{SKIN}/note", "the usual look", True),
        (f"{SKIN}/fire/fire/type", "region", True),
        ("/rig/bones/1/inherit", "NoScale", True),
        ("/rig/constraints/2/properties/note", "only x", True),
        ("/motion/animations/note", "two of them", True),
        ("/rig/spec", "rigc-rig/2", False),
        ("/rig/bones/1/rotaton", 1, False),
        ("/rig/bones/1/inherit", "none", False),
        ("/rig/slots/0/color", "red", False),
        ("/rig/constraints/1/type", ..., False),
        ("/rig/constraints/2/properties/angle", {"to": {}}, False),
        ("/rig/skins/red/bones", "plume", False),
        (f"{SKIN}/hit/hit/type", ..., False),
        (f"{SKIN}/hit/hit/vertexCount", ..., False),
        (f"{SKIN}/fire/fire/sequence/count", 0, False),
        ("/motion/easings/smooth", [0, 1], False),
        (f"{ACT}/duration", -1, False),
        (f"{ACT}/tracks/0/property", "tint", False),
        (f"{ACT}/deform/0/keys/0/transform", {}, False),
    ],
)
def test_the_schema_and_the_reader_agree(pointer, value, fits, tmp_path):
    project, kind = stagehand(tmp_path).edit(pointer, value), pointer.split("/")[1]
    assert VALIDATORS[kind].is_valid(getattr(project, kind)) == fits
    assert (getattr(read_specs(*project.save()[1::2]), kind).shaped.findings == []) == fits


def test_the_reference_is_current():
    assert_current("spec-reference.md", reference())
