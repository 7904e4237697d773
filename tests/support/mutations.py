"""Faults to put into a skeleton's JSON."""

from itertools import pairwise


def reverse_easings(data):
    """Plays each bone's Beziers backwards between the same keys, so that an ease-in becomes an ease-out."""
    for animation in data["animations"].values():
        for named in animation.get("bones", {}).values():
            for name, keys in named.items():
                fields = ("x", "y") if name in ("translate", "scale", "shear") else ("value",)
                rest = 1 if name.startswith("scale") else 0
                for key, following in pairwise(keys):
                    if not isinstance(key.get("curve"), list):
                        continue
                    times = key.get("time", 0) + following["time"]
                    for at, field in enumerate(fields):
                        values = key.get(field, rest) + following.get(field, rest)
                        t1, v1, t2, v2 = key["curve"][4 * at : 4 * at + 4]
                        key["curve"][4 * at : 4 * at + 4] = times - t2, values - v2, times - t1, values - v1
    return data
