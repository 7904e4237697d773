"""The ladder's rungs as projects to edit."""

import json
import shutil
from pathlib import Path

import bonesmith.learn.bench
from support.specs import Project

LADDER = Path(bonesmith.learn.bench.__file__).with_name("ladder")


def rung(name, folder):
    shutil.copytree(LADDER / name / "images", folder / "images")
    specs = [json.loads((LADDER / name / f"{each}.json").read_text()) for each in ("rig", "motion")]
    return Project(folder, *specs, {})


def built(project, cli, *flags):
    outcome = cli("build", *project.save(), "--out", project.out, *flags)
    assert outcome.code == 0, outcome.out
    return project.out


def bone(project, name):
    return next(each for each in project.rig["bones"] if each["name"] == name)


def tracks(project):
    return next(iter(project.motion["animations"].values()))["tracks"]


def keys(project, target, name):
    """Of the first animation."""
    return next(
        each["keys"]
        for each in tracks(project)
        if each["property"] == name and target in (each.get("bone"), each.get("slot"))
    )
