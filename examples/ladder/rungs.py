"""The ladder's rigs and motions."""

import math
from typing import Any, NamedTuple

import art

EASINGS = {"sine": [0.36, 0, 0.64, 1], "fall": [0.33, 0, 0.67, 0.33], "rise": [0.33, 0.67, 0.67, 1]}


class Rung(NamedTuple):
    """`bones` hold a parent, x, y, and perhaps a rotation and a length.

    `slots` hold a bone, then their art.
    """

    parts: dict[str, str]
    bones: dict[str, tuple[Any, ...]]
    slots: dict[str, tuple[str, ...]]
    animations: dict[str, Any]
    constraints: tuple[Any, ...] = ()
    meshes: tuple[tuple[str, list[str]], ...] = ()


def track(target: str, name: str, *keys: tuple[Any, ...], ease: str | None = "sine") -> Any:
    """A key is a time and a value, and perhaps an easing of its own."""
    is_slot = name == "attachment"
    stated = [
        {"t": round(key[0], 4), "v": key[1] if is_slot or isinstance(key[1], list) else [key[1]]}
        for key in keys
    ]
    for key, each in zip(keys[:-1], stated, strict=False):
        if not is_slot and (easing := key[2] if len(key) > 2 else ease):
            each["ease"] = easing
    return {"slot" if is_slot else "bone": target, "property": name, "keys": stated}


def wave(bone: str, name: str, size: float, seconds: float, lag: float = 0, keys: int = 12) -> Any:
    """One lap of a cosine, `lag` laps late."""
    points = [
        (seconds * at / keys, round(size * math.cos(math.tau * (at / keys - lag)), 2) + 0)
        for at in range(keys + 1)
    ]
    return track(bone, name, *points, ease=None)


def cycle(seconds: float, *tracks: Any, **more: Any) -> Any:
    return {"duration": seconds, "loop": True, "tracks": list(tracks), **more}


def own(*names: str) -> dict[str, tuple[str, ...]]:
    """Slots that are named for their bone and their art."""
    return {name: (name, name) for name in names}


def step(side: str, lands: float) -> list[Any]:
    """A foot that is down for half of a one-second cycle, from `lands`."""
    down = [(0, 55, None), (0.5, -55), (1, 55)], [(0, 0), (0.5, 0), (0.75, 30), (1, 0)]
    up = [(0, -55), (0.5, 55, None), (1, -55)], [(0, 0), (0.25, 30), (0.5, 0), (1, 0)]
    along, lift = up if lands else down
    return [track(f"foot_{side}", "translatex", *along), track(f"foot_{side}", "translatey", *lift)]


BALL = Rung(
    art.BALL,
    {"shadow": ("root", 0, 0), "ball": ("root", 0, 52)},
    own("shadow", "ball"),
    {
        "bounce": cycle(
            1,
            track(
                "ball",
                "translatey",
                (0, 260, "fall"),
                (5 / 12, 0, None),
                (0.5, -15, None),
                (7 / 12, 0, "rise"),
                (1, 260),
            ),
            track(
                "ball",
                "scale",
                (0, [1, 1]),
                (5 / 12, [0.88, 1.14]),
                (0.5, [1.3, 0.7]),
                (7 / 12, [0.88, 1.14]),
                (1, [1, 1]),
            ),
            track("shadow", "scale", (0, [0.5, 0.5], "fall"), (0.5, [1.2, 1.2], "rise"), (1, [0.5, 0.5])),
        )
    },
)
PENDULUM = Rung(
    art.PENDULUM,
    {
        "bracket": ("root", 0, 320),
        "rod": ("bracket", 0, -6, -90, 130),
        "chain": ("rod", 130, 0, 0, 90),
        "bob": ("chain", 90, 0, 0, 74),
    },
    own("chain", "rod", "bob", "bracket"),
    {
        "swing": cycle(
            2,
            track("rod", "rotate", (0, 34), (1, -34), (2, 34)),
            wave("chain", "rotate", 22, 2, 0.14),
            wave("bob", "rotate", 20, 2, 0.26),
        )
    },
)
LAMP = Rung(
    art.LAMP,
    {
        "base": ("root", 0, 0),
        "lower": ("base", -6, 28, 112, 110),
        "upper": ("lower", 110, 0, -66, 100),
        "shade": ("upper", 100, 0, -70, 76),
    },
    {**own("lower", "upper", "base"), "bulb": ("shade", "bulb_off", "bulb_on"), **own("shade")},
    {
        "notice": {
            "duration": 3,
            "loop": False,
            "tracks": [
                track(
                    "lower",
                    "rotate",
                    (0, 0),
                    (0.25, 8),
                    (0.75, -24),
                    (1.75, -24),
                    (2.25, 6),
                    (2.5, 0),
                    (3, 0),
                ),
                track(
                    "upper",
                    "rotate",
                    (0, 0),
                    (0.25, -12),
                    (0.75, 4),
                    (1.75, 4),
                    (2.25, 24),
                    (2.5, 16),
                    (3, 16),
                ),
                track(
                    "shade",
                    "rotate",
                    (0, 0),
                    (1 / 3, 14),
                    (0.75, -22),
                    (1.75, -22),
                    (7 / 3, 30),
                    (8 / 3, 18),
                    (3, 18),
                ),
                track(
                    "bulb",
                    "attachment",
                    (0, "bulb_off"),
                    (1, "bulb_on"),
                    (13 / 12, "bulb_off"),
                    (1.5, "bulb_on"),
                ),
            ],
        }
    },
)
OWL = Rung(
    art.OWL,
    {
        "perch": ("root", 0, 0),
        "body": ("root", 0, 0),
        "wing_r": ("body", -54, 118),
        "wing_l": ("body", 54, 118),
        "head": ("body", 0, 134),
    },
    {**own("perch", "body", "wing_r", "wing_l", "head"), "eyes": ("head", "eyes_open", "eyes_shut")},
    {
        "idle": cycle(
            2,
            track("body", "scale", (0, [1, 1]), (1, [1.02, 1.05]), (2, [1, 1])),
            track("head", "rotate", (0, 0), (0.25, 0), (0.5, 18), (1.25, 18), (1.5, -5), (1.75, 0), (2, 0)),
            track("eyes", "attachment", (0, "eyes_open"), (5 / 6, "eyes_shut"), (1, "eyes_open")),
        ),
        "flap": cycle(
            1,
            track("body", "translatey", (0, 0), (0.25, 0, "rise"), (7 / 12, 46, "fall"), (5 / 6, 0), (1, 0)),
            track("wing_r", "rotate", (0, 0), (0.25, -120), (0.5, -20), (0.75, -70), (1, 0)),
            track("wing_l", "rotate", (0, 0), (0.25, 120), (0.5, 20), (0.75, 70), (1, 0)),
            track("head", "translatey", (0, 0), (1 / 3, -10), (2 / 3, 6), (1, 0)),
        ),
    },
)
_CARRY = [(1, [0, 0]), (1.5, [0, 130]), (2.25, [-110, 130]), (2.75, [-110, 0])]
CRANE = Rung(
    art.CRANE,
    {
        "stand": ("root", 0, 0),
        "boom": ("stand", 0, 70, 55, 160),
        "jib": ("boom", 160, 0, -90, 140),
        "magnet": ("root", 240, 112),
        "crate": ("root", 240, 0),
    },
    {"floor": ("root", "floor"), **own("crate", "boom", "stand", "jib", "magnet")},
    {
        "carry": {
            "duration": 3.5,
            "loop": False,
            "tracks": [
                track(
                    "magnet",
                    "translate",
                    (0, [-60, 150]),
                    (0.75, [0, 0]),
                    *_CARRY,
                    (3, [-110, 0]),
                    (3.5, [-60, 150]),
                ),
                track("crate", "translate", (0, [0, 0]), *_CARRY),
            ],
        }
    },
    ({"name": "reach", "type": "ik", "bones": ["boom", "jib"], "target": "magnet", "bendPositive": False},),
)
ROBOT = Rung(
    art.ROBOT,
    {
        "body": ("root", 0, 150),
        "head": ("body", 2, 108),
        **{f"arm_{side}": ("body", x, 86, -90, 86) for side, x in (("r", -16), ("l", 12))},
        **{f"thigh_{side}": ("body", 0, 0, -70, 72) for side in "rl"},
        **{f"shin_{side}": (f"thigh_{side}", 72, 0, -45, 68) for side in "rl"},
        **{f"foot_{side}": ("root", 0, 24) for side in "rl"},
    },
    own("arm_l", "thigh_l", "shin_l", "foot_l", "thigh_r", "shin_r", "foot_r", "body", "head", "arm_r"),
    {
        "walk": cycle(
            1,
            *step("r", 0),
            *step("l", 0.5),
            track("body", "translatey", (0, -6), (0.25, 6), (0.5, -6), (0.75, 6), (1, -6)),
            track("head", "rotate", (0, 1), (1 / 12, -3), (1 / 3, 3), (7 / 12, -3), (5 / 6, 3), (1, 1)),
            track("arm_r", "rotate", (0, -32), (0.5, 32), (1, -32)),
            track("arm_l", "rotate", (0, 32), (0.5, -32), (1, 32)),
            expect={
                "loops": True,
                "planted": [
                    {"bone": "foot_r", "to": 0.5, "speed": 220},
                    {"bone": "foot_l", "from": 0.5, "speed": 220},
                ],
            },
        )
    },
    tuple(
        {
            "name": f"leg_{side}",
            "type": "ik",
            "bones": [f"thigh_{side}", f"shin_{side}"],
            "target": f"foot_{side}",
            "bendPositive": False,
        }
        for side in "rl"
    ),
)
FISH = Rung(
    art.FISH,
    {
        "body": ("root", 0, 100, 0, 70),
        "back": ("body", -30, 0, 180, 80),
        "waist": ("back", 80, 0, 0, 85),
        "tail": ("waist", 85, 0, 0, 70),
        "fin": ("body", 4, -20),
    },
    own("body", "fin"),
    {
        "swim": cycle(
            1.5,
            wave("body", "translatey", 14, 1.5, 0.3),
            wave("body", "rotate", 6, 1.5),
            wave("back", "rotate", 12, 1.5, 0.15),
            wave("waist", "rotate", 20, 1.5, 0.3),
            wave("tail", "rotate", 28, 1.5, 0.45),
            track("fin", "rotate", (0, -16), (0.75, 26), (1.5, -16)),
        )
    },
    meshes=(("body", ["body", "back", "waist", "tail"]),),
)
RUNGS = {
    "ball": BALL,
    "pendulum": PENDULUM,
    "lamp": LAMP,
    "owl": OWL,
    "crane": CRANE,
    "robot": ROBOT,
    "fish": FISH,
}
