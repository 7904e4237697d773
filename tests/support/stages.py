"""Small stages, and playing them."""

from bonesmith.formats.stage.script import read_script
from bonesmith.stage import ONE, World, parse_scene

TILE = 32 * ONE
# Wins the practice room: over the fire, past the guard, up the ladder, and along the cable.
PRACTICE_WIN = "right:30 right+jump:30 right+fire:158 up:110 left:30 left+jump:20 left:200"


def scene_text(picture, *lines):
    """`picture` is rows of tiles parted by spaces, in which `P` is where the player stands."""
    rows = picture.split()
    players = [f"entity kind=player at={row.index('P')},{y}" for y, row in enumerate(rows) if "P" in row]
    return "\n".join([*players, *lines, "tiles", *(row.replace("P", ".") for row in rows), "end", ""])


def world_of(picture, *lines, game=None):
    return World(parse_scene(scene_text(picture, *lines), game), game)


def play(world, script):
    """Returns the names of the events."""
    return [event.name for keys in read_script(script) for event in world.step(keys)]


def track(world, script, read):
    """What `read` gives after each frame."""
    return [(world.step(keys), read())[1] for keys in read_script(script)]
