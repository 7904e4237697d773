"""Generated stages, and a blind explorer to hold the search for routes against."""

import random

from bonesmith.stage import DOWN, JUMP, LEFT, RIGHT, UP, World

_KEYS = [
    way | extra for way in (0, LEFT, RIGHT) for extra in (0, 0, JUMP, JUMP, UP, DOWN, JUMP | UP, JUMP | DOWN)
]


def jumble(seed, width=22, height=12):
    """Strokes of every tile at random, with a tile size, gravity and player to match none of them."""
    rng = random.Random(seed)
    rows = [["."] * width for _ in range(height - 1)] + [["#"] * width]
    for _ in range(width * height // 16):
        tile, x, y = rng.choice("####||==HH-^ "), rng.randrange(width), rng.randrange(1, height)
        for step in range(rng.randint(1, 5)):
            column, row = (x, y + step) if tile in "|H" else (x + step, y)
            if tile in "^ ":
                row = height - 1 - (tile == "^")
            if column < width and row < height:
                rows[row][column] = {"|": "#", " ": ".", "H": "H" if step else "T"}.get(tile, tile)
    for row in range(height - 4, height):
        rows[row][:3] = "###" if row == height - 1 else "..."
    tile = rng.choice((16, 32, 32, 48))
    hh, hw, jump, speed, gravity = (
        rng.choice(choices) * tile // 32
        for choices in ((12, 15, 18, 30), (6, 10, 14), (50, 80, 110), (120, 180, 260), (1000, 1800, 2600))
    )
    lines = [
        f"scene tile={tile} gravity={gravity}",
        "set lives=1",
        f"entity kind=player at=1,{height - 2} hh={hh} hw={hw} jump={jump} speed={speed}",
    ]
    return "\n".join([*lines, "tiles", *map("".join, rows), "end", ""])


def tower(seed, width=120, floors=8):
    """Floors five rows apart, joined by a ladder at alternate ends, with a rescue on every other one."""
    rng = random.Random(seed)
    rows = [["#" if row % 5 == 4 else "."] * width for row in range(5 * floors)]
    lines = [f"entity kind=player at={width // 2},{5 * floors - 2}", f"entity kind=goal at={width // 2},3"]
    for floor in range(floors):
        feet = 5 * floor + 3
        for x in range(6, width - 12, 9):
            if abs(x - width // 2) > 5:
                row, tiles = rng.choice(((feet, "##"), (feet, "^^"), (feet - 1, "==="), (feet - 2, "-----")))
                rows[row][x : x + len(tiles)] = tiles
        if floor % 2:
            lines.append(f"entity kind=hostage at={rng.choice((4, width - 5))},{feet}")
        if floor < floors - 1:
            for step, tile in enumerate("THHHH", 1):
                rows[feet + step][2 if floor % 2 else width - 3] = tile
    return "\n".join([*lines, "tiles", *map("".join, rows), "end", ""])


def explore(scene, tries, seed=0):
    """The cells of the floors stood on by mashing keys, each try going on from a place seen before."""
    rng, world = random.Random(seed), World(scene)
    size, terrain = world.terrain.size, world.terrain
    places, seen, stood = [world.snapshot()], set(), set()
    for _ in range(tries):
        world.restore(rng.choice(places))
        player = world.player
        for keys in (keys for _ in range(4) for keys in [rng.choice(_KEYS)] * rng.randint(1, 24)):
            world.step(keys)
            if player.state == "dead":
                break
            if player.grounded and not player.grip:
                column, row = player.x // size, player.y // size
                if terrain.at(column, row) in "#=T":
                    stood.add((column, row - 1))
            if (player.grounded or player.grip) and (
                at := (2 * player.x // size, player.y // size)
            ) not in seen:
                seen.add(at)
                places.append(world.snapshot())
    return stood
