"""What `lint` catches, and how often it cries wolf: python benchmarks/lint.py [--older] [--seed N] [KIND...]

Each kind of fault is put into the walk, run and idle cycles of Spine's example rigs. A fault counts only
if a picture shows that it took, and is caught only if a new finding has its code and names its bone or slot.
--older uses the exports from before 4.3, imported and built again.
"""

import argparse
import sys
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path

from faults import feet, joints, meshes, timing
from faults.subject import Subject

from bonesmith.engine.load import load
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.run import judge_all
from bonesmith.judge.lint.sighting import Sighting

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.roundtrip import bonesmith, rebuild

RIGS = Path(__file__).parents[2] / "shared/data/spine"
KINDS = [
    joints.detached_at_setup,
    joints.detached_in_motion,
    joints.seam_opened,
    meshes.folded_by_deform,
    meshes.folded_by_bone,
    timing.popped,
    feet.skating,
    feet.sinking,
    feet.backward,
    meshes.stretched,
    timing.stray_key,
    timing.flipped_ik,
    timing.undamped,
]
EACH = 2  # faults of a kind in a cycle


def sightings(rig: Subject, path: Path, animation: str) -> list[Sighting]:
    judged = judge_all(Rig(*load(path, rig.atlas), None, rig.skin), animation)
    return [sighting for each in judged for sighting in each.sightings]


def trial(rig: Subject, animation: str, kinds: list[str], counts: Counter[tuple[str, bool]]) -> None:
    known = sightings(rig, rig.path, animation)
    counts["untouched", not known] += 1
    for each in known:
        print(f"WARNED  {rig.path.stem}: {each.code.name}: {each.message}")
    old = {each.message for each in known}
    for kind in KINDS:
        for fault in islice(kind(rig, animation), EACH if not kinds or kind.__name__ in kinds else 0):
            seen = [
                each for each in sightings(rig, rig.save(fault.data), animation) if each.message not in old
            ]
            caught = any(
                each.code.name[:3] in fault.code and fault.names & {each.bone, *each.bones, *each.slots[:3]}
                for each in seen
            )
            counts[kind.__name__, caught] += 1
            if not caught:
                others = [(each.code.name[:3], each.bone) for each in seen]
                print(f"MISSED  {rig.path.stem} {animation}: {fault.code} {fault.what}; saw {others}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--older", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("kinds", nargs="*")
    options = parser.parse_args()
    counts: Counter[tuple[str, bool]] = Counter()
    for path in sorted(RIGS.glob("*/*/*.json")):
        if (path.parts[-3] != "4.3") != options.older:
            continue
        with tempfile.TemporaryDirectory() as name:
            if options.older:
                bonesmith("import", path, "--out", Path(name, "specs"))
                built = rebuild(Path(name, "specs"), "--pack")
                path = built.rename(built.with_name(f"{path.stem}-{path.parts[-3]}.json"))
            rig = Subject(path, Path(name), options.seed)
            for animation in rig.cycles:
                trial(rig, animation, options.kinds, counts)
    for name in ["untouched", *(kind.__name__ for kind in KINDS)]:
        print(f"{name}: {counts[name, True]} of {counts[name, True] + counts[name, False]}")
    caught, missed = (sum(counts[kind.__name__, each] for kind in KINDS) for each in (True, False))
    print(f"caught {caught} of {caught + missed}: {caught / max(1, caught + missed):.1%}")


if __name__ == "__main__":
    main()
