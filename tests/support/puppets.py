"""Small rigs for driving through the public API."""

import bonesmith
from support.specs import creature

FRAME = 1 / 60


def scout_table(**head):
    """A top-down figure. `head` adds fields to that bone."""
    return {
        "bones": [
            {"id": "root", "virtual": True},
            {"id": "body", "parent": "root", "size": [28, 14]},
            {"id": "head", "parent": "body", "rest": {"pos": [0, -4]}, "size": [10, 10], "z_order": 2} | head,
            {"id": "gun", "parent": "body", "rest": {"pos": [10, 0]}, "size": [4, 20], "look_at": "aim"},
            {"id": "leg", "parent": "body", "rest": {"pos": [-6, 0]}, "size": [4, 10]},
            {"id": "foot", "parent": "leg", "rest": {"pos": [0, -10]}, "inherit_scale": False},
        ],
        "tracks": [{"id": "upper", "bones": ["head", "gun"]}, {"id": "lower", "bones": ["leg", "foot"]}],
    }


def swing(rig, name="swing", track="lower", bone="leg", loop=True, **channels):
    """One second, in which each channel goes from the first of its pair of values to the second."""
    channels = channels or {"rot": (0, 90)}
    keys = [{"t": t, "bones": {bone: {key: ends[t] for key, ends in channels.items()}}} for t in (0, 1)]
    table = {"id": name, "track": track, "duration": 1, "loop": loop, "keyframes": keys}
    return bonesmith.build_animation(table, rig)


def scout(**head):
    """A world, and the figure at its origin with "swing" registered."""
    world = bonesmith.World()
    puppet = world.spawn(bonesmith.build_rig(scout_table(**head)))
    puppet.register_animation(swing(puppet.rig))
    return world, puppet


def built_creature(folder):
    project = creature(folder)
    assert project.build().ok
    return project.out


def run(world, seconds):
    for _ in range(round(seconds / FRAME)):
        world.update(FRAME)


def pose_of(puppet):
    return [(*puppet.bone_world_transform(bone), *puppet.bone_world_scale(bone)) for bone in puppet.rig.bones]


def rot(puppet, bone):
    return puppet.bone_world_transform(bone)[2]
