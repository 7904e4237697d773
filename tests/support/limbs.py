"""Art to mesh, and measures of a mesh that share no code with the mesher."""

import math
from itertools import pairwise

import numpy as np
import shapely
from PIL import Image

from bonesmith.geometry.auto import Bone
from support.specs import Project, track


def stroke(size, radius, *points):
    """A mask of a thick line through some points, with round ends."""
    y, x = np.indices(size[::-1]) + 0.5
    line = shapely.LineString(points) if len(points) > 1 else shapely.Point(points[0])
    return shapely.contains_xy(line.buffer(radius), x, y)


def chain(*joints):
    return [Bone(a, ((a, b),), index - 1 if index else None) for index, (a, b) in enumerate(pairwise(joints))]


def arm(length, radius):
    """A straight arm of two bones of `length`: its mask and its bones."""
    joints = [(radius + 3 + step * length, radius + 3) for step in range(3)]
    return stroke((2 * (length + radius + 3), 2 * radius + 6), radius, *joints), chain(*joints)


def signed_areas(points, triangles):
    corners = np.asarray(points, float)[np.reshape(triangles, (-1, 3))]
    return np.linalg.det(corners[:, 1:] - corners[:, :1]) / 2


def bent(mesh, moved, pivot, degrees):
    """The points of an auto mesh when the bones in `moved` turn about a pivot."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turned = (mesh.points - pivot) @ [[cos, sin], [-sin, cos]] + pivot
    return mesh.points + mesh.weights[:, moved].sum(axis=1, keepdims=True) * (turned - mesh.points)


def covered(points, triangles):
    return shapely.union_all(shapely.polygons(np.asarray(points, float)[np.reshape(triangles, (-1, 3))]))


def holds_every_pixel(art, points, triangles):
    shape, (y, x) = covered(points, triangles).buffer(0.002), np.nonzero(art)
    return all(shapely.contains_xy(shape, x + dx, y + dy).all() for dx in (0, 1) for dy in (0, 1))


def save(path, art):
    pixels = np.full((*art.shape, 4), 255, np.uint8)
    pixels[..., 3] *= art
    Image.fromarray(pixels).save(path)


def arm_project(folder, generator):
    """An arm of 166 by 46 pixels, whose shoulder at pixel 23, 23 is at 10, 100. "bend" turns the elbow."""
    rig = {
        "spec": "rigc-rig/1",
        "name": "arm",
        "skeleton": {"width": 400, "height": 300},
        "bones": [
            {"name": "root"},
            {"name": "upper", "parent": "root", "x": 10, "y": 100, "length": 60},
            {"name": "lower", "parent": "upper", "x": 60, "length": 60},
        ],
        "slots": [{"name": "arm", "bone": "upper", "attachment": "arm"}],
        "skins": {"default": {"arm": {"arm": {"type": "mesh", "image": "arm.png", "generator": generator}}}},
        "invariants": {"meshSlots": 1},
    }
    bend = {"duration": 1, "tracks": [track("bone", "lower", "rotate", (0, [-90]), (1, [90]))]}
    project = Project(
        folder, rig, {"spec": "rigc-motion/1", "archetype": "arm", "animations": {"bend": bend}}, {}
    )
    project.edit("/rig/skins/default/arm/arm/generator", generator)
    save(folder / "arm.png", arm(60, 20)[0])
    return project
