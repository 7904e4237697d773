"""Small skeletons written in a test, frozen without touching the disk."""

import json
from pathlib import Path

from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.export import parse_export
from support.random_skeleton import ATLAS


def poser_of(skin=None, **document):
    text = json.dumps({"skeleton": {"spine": "4.3.13"}} | document)
    export = parse_export(text, "skeleton.json", parse_atlas(ATLAS, "skeleton.atlas"), Path())
    return Poser(freeze(export), skin)


def worlds(poser, animation, fps, **options):
    """For each frame, each bone's (a, b, c, d, x, y) by name."""
    return [
        {bone.name: poses.bone(row, index) for index, bone in enumerate(poser.model.bones)}
        for poses in poser.play(animation, fps, **options)
        for row in range(poses.count)
    ]


def tip(world, length):
    a, _, c, _, x, y = world
    return x + a * length, y + c * length
