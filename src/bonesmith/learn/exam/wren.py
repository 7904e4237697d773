"""The exam's figure: the demo's rig and art, from which each task's inputs are made."""

import json
import shutil
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bonesmith.base.findings import Refused
from bonesmith.base.scratch import temporary_folder
from bonesmith.formats.spec.write import encode_spec
from bonesmith.geometry.arrays import Mask
from bonesmith.learn.demo import ASSETS
from bonesmith.learn.exam.figure import Figure, lengths, rebuilt
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE

Spec = dict[str, Any]


def rig_spec() -> Spec:
    spec: Spec = json.loads((ASSETS / RIG_FILE).read_bytes())
    return spec


def motion_spec(*animations: str) -> Spec:
    """With only these of the demo's animations."""
    spec: Spec = json.loads((ASSETS / MOTION_FILE).read_bytes())
    del spec["groups"]
    if not animations:
        del spec["easings"]
    return spec | {"cut": "exam", "animations": {name: spec["animations"][name] for name in animations}}


def named(entries: list[Spec], name: str) -> Spec:
    return next(each for each in entries if each["name"] == name)


def write_project(folder: Path, rig: Spec, motion: Spec) -> None:
    shutil.copytree(ASSETS / "images", folder / "images", copy_function=shutil.copyfile)
    (folder / RIG_FILE).write_bytes(encode_spec(rig))
    (folder / MOTION_FILE).write_bytes(encode_spec(motion))


@cache
def original() -> Figure:
    """Wren with her walk, built from the package, so that nothing in a task's folder can move a bar."""
    with temporary_folder() as scratch:
        write_project(scratch, rig_spec(), motion_spec("walk"))
        figure, findings = rebuilt(scratch, scratch / "build")
    if figure is None:
        raise Refused(*findings)
    return figure


def tip_of(figure: Figure, slot: str) -> Mask:
    """[speck]: the tenth of a hanging part's paint that is furthest from where Wren has it tied on."""
    reach = lengths(figure.paint(slot)[0] - original().joint(f"{slot}_1"))
    return np.asarray(reach >= np.quantile(reach, 0.9))
