"""A solution to each task of the exam. Each edits the task's own inputs, as plain JSON data."""

import json
from contextlib import contextmanager

import bonesmith
from bonesmith.learn.exam.wren import named


@contextmanager
def editing(folder):
    """Yields a folder's rig and motion, and saves them."""
    paths = folder / "rig.json", folder / "motion.json"
    specs = [json.loads(path.read_bytes()) for path in paths]
    yield specs
    for path, spec in zip(paths, specs, strict=True):
        path.write_text(json.dumps(spec, indent=1))


def track(bone, keys, moves="rotate", **more):
    """`keys` are values by time, eased."""
    eased = [{"t": time, "v": [value], "ease": "sine"} for time, value in keys.items()]
    del eased[-1]["ease"]
    return {"bone": bone, "property": moves, "keys": eased, **more}


def tracks_of(motion, animation, bone):
    return [each for each in motion["animations"][animation]["tracks"] if each.get("bone") == bone]


def solve_rig(folder):
    bonesmith.build_parts(folder / "art", folder).raise_if_failed()
    bonesmith.animate("walk", folder / "rig.json", folder / "motion.json").raise_if_failed()


def solve_wave(folder):
    mouths = {0: "mouth_smile", 0.3: "mouth_grin", 2.1: "mouth_smile"}
    swings = {0: 0, 0.5: 85, 0.75: 45, 1: 85, 1.25: 45, 1.5: 85, 1.75: 50, 2.4: 0}
    with editing(folder) as (_, motion):
        motion["animations"]["wave"] = {
            "duration": 2.4,
            "tracks": [
                track("upper_arm_l", {0: 0, 0.45: 85, 1.8: 80, 2.4: 0}),
                track("forearm_l", swings),
                track("hand_l", {0: 0, 0.6: 8, 0.85: -8, 1.1: 8, 1.35: -8, 1.6: 8, 1.85: -6, 2.4: 0}),
                track("head", {0: 0, 0.6: 5, 1.8: 4, 2.4: 0}),
                {
                    "slot": "mouth",
                    "property": "attachment",
                    "keys": [{"t": t, "v": v} for t, v in mouths.items()],
                },
            ],
        }


def solve_repair(folder):
    """The hand and the spring get values that one could find, not the very ones that they had."""
    with editing(folder) as (rig, motion):
        named(rig["constraints"], "leg_l")["target"] = "ankle_target_l"
        named(rig["constraints"], "leg_r")["bendPositive"] = False
        named(rig["constraints"], "cowlick")["damping"] = 0.85
        rig["skins"]["default"]["hand_l"]["hand_l"]["x"] = 27
        arm = named(rig["slots"], "arm_r")
        rig["slots"].remove(arm)
        rig["slots"].insert(rig["slots"].index(named(rig["slots"], "hand_r")), arm)
        keys = tracks_of(motion, "walk", "head")[0]["keys"]
        keys[-1]["v"] = keys[0]["v"]


# By slot: the chain's parent, its start there, the image's pixel on that, and each link's turn and length.
_CHAINS = {
    "ponytail": ("head", 156, 74, [141, 54], [(102, 68), (72, 110), (10, 105)]),
    "scarf_tail": ("chest", 123, 28, [135, 20], [(136, 55), (4, 55), (-19, 58)]),
}


def solve_soft(folder):
    with editing(folder) as (rig, _):
        for slot, (parent, x, y, anchor, links) in _CHAINS.items():
            names = [f"{slot}_link{number}" for number in range(len(links))]
            for name, (turn, length) in zip(names, links, strict=True):
                rig["bones"].append(
                    {"name": name, "parent": parent, "x": x, "y": y, "rotation": turn, "length": length}
                )
                rig["constraints"].append(
                    {
                        "name": name,
                        "type": "physics",
                        "bone": name,
                        "rotate": 1,
                        "inertia": 0.6,
                        "damping": 0.85,
                    }
                )
                parent, x, y = name, length, 0
            named(rig["slots"], slot)["bone"] = names[0]
            generator = {"kind": "auto", "bones": names, "anchor": anchor, "triangles": 90}
            rig["skins"]["default"][slot][slot] = {
                "type": "mesh",
                "image": f"{slot}.png",
                "generator": generator,
            }


def solve_dance(folder):
    def arm(bone, low, high, accent):
        return track(
            bone, {0: low, 1: high, 2: low, 3: high, 4: low, 5: high, 6: accent, 6.6: accent, 8: low}
        )

    with editing(folder) as (_, motion):
        motion["animations"]["dance"] = {
            "bpm": 100,
            "duration": 8,
            "loop": True,
            "tracks": [
                track("hip", {0: -26, 0.5: -6, 1: -26}, "translatey", repeat=8),
                track("hip", {0: -14, 2: 14, 4: -14}, "translatex", repeat=2),
                track("chest", {0: -3, 2: 3, 4: -3}, repeat=2),
                track("head", {0: -3, 0.6: 3, 1: -3}, repeat=8),
                arm("upper_arm_l", 35, -20, 105),
                arm("forearm_l", 80, 45, 35),
                arm("upper_arm_r", 5, -40, -105),
                arm("forearm_r", -30, -75, -40),
            ],
        }


SOLUTIONS = {
    "rig": solve_rig,
    "wave": solve_wave,
    "repair": solve_repair,
    "soft": solve_soft,
    "dance": solve_dance,
}
