"""A scene as plain data, with every default filled in."""

from typing import Any

from bonesmith.formats.stage.scene import LEGEND
from bonesmith.play.stage.sim.state import ONE
from bonesmith.play.stage.sim.world import World


def summarise(world: World) -> dict[str, Any]:
    """Of a world that has not stepped. Lengths are pixels; `width` and `height` are cells."""
    scene, size = world.scene, world.terrain.size
    cells = "".join(scene.tiles)
    return {
        "name": scene.name,
        "hash": scene.hash,
        "width": scene.width,
        "height": scene.height,
        "tile": scene.tile,
        "gravity": float(scene.gravity),
        "seed": scene.seed,
        "lives": world.lives,
        "rescues": world.rescues,
        "settings": dict(scene.settings),
        "layers": [
            {key: getattr(layer, key) for key in ("name", "kind", "depth", "color", "y", "h")}
            for layer in scene.layers
        ],
        "prefabs": list(scene.prefabs),
        "tiles": {name: cells.count(letter) for letter, name in LEGEND.items()},
        "entities": [
            {
                **{key: getattr(entity, key) for key in ("id", "name", "kind", "prefab", "beh", "hp")},
                **{key: getattr(entity, key) / ONE for key in ("x", "y", "hw", "hh")},
                "cell": (entity.x // size, (entity.y - 1) // size),
                "art": dict(row.art),
                "line": row.line,
            }
            for entity, row in zip(world.entities, scene.entities, strict=True)
        ],
    }
