"""Seeded random scripts of play, queue, stop and advance. tests/oracle/README.md describes the format."""

import random


def random_script(seed, animations, *, skins=(), steps=60, tracks=3):
    """A script of `steps` advances, given the names of a rig's animations and skins.

    Commands come thick enough to interrupt fades. No time is round: on a key, rounding decides what shows.
    """
    chance = random.Random(seed)
    pairs = {(chance.choice(animations), chance.choice(animations)): chance.uniform(0, 0.5) for _ in range(4)}
    mix = {
        "default": chance.choice([0, chance.uniform(0.05, 0.4)]),
        "pairs": [[*k, v] for k, v in pairs.items()],
    }
    tracks = chance.randint(1, tracks)
    actions = [{"do": "play", "name": chance.choice(animations), "loop": True}]
    for _ in range(steps):
        while chance.random() < 0.2:
            actions.append(_command(chance, animations, chance.randrange(tracks)))
        seconds = chance.choices([chance.uniform(0.005, 0.09), 0, chance.uniform(0.3, 3)], [92, 4, 4])[0]
        actions.append({"do": "advance", "seconds": seconds})
    return {"skin": chance.choice(skins) if skins else None, "mix": mix, "actions": actions, "tidy": True}


def _command(chance, animations, track):
    action = {"do": chance.choices(["play", "queue", "stop"], [5, 3, 2])[0], "track": track}
    if chance.random() < 0.6:
        action["mix"] = 0 if chance.random() < 0.15 else chance.uniform(0.03, 0.7)
    if action["do"] == "stop":
        return action
    if action["do"] == "queue" and chance.random() < 0.5:
        action["delay"] = chance.uniform(-0.3, 0.6)
    if action["do"] == "queue" and chance.random() < 0.15:
        return {**action, "name": None}
    action |= {"name": chance.choice(animations), "loop": chance.random() < 0.6}
    if chance.random() < 0.3:
        action["alpha"] = chance.uniform(0.1, 0.95)
    if chance.random() < (0.3 if track else 0.05):
        action["additive"] = True
    if chance.random() < 0.3:
        action["speed"] = chance.uniform(0.2, 2.5)
    return action
