"""`pose` on real clips and rigs: python benchmarks/mocap.py [--clip TEXT] [--rig TEXT] [--only PART]

The parts: `clips` cleans every shared clip and retargets it, with no options, onto four rigs; `back`
retargets the joints of a rig's own animations onto it; `speed` times the two commands on 10 s and 100 s of
walking, beside importing NumPy. A figure that misses its bar has a star.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np

from bonesmith.author.mocap.mapping import automatic_map
from bonesmith.author.trial import trial_of
from bonesmith.cli.main import run
from bonesmith.formats.poses.sequence import encode_sequence
from build import timed

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.needs import SHARED
from support.roundtrip import bonesmith
from support.walking import joints_of, write_walk

DATA = SHARED / "data"
RIGS = ("wren", "spring-dress", "gbot", "spineboy")
CYCLIC = ("02_01", "jumping_jacks", "workout_march")
BARS = {
    "floor": (0, 0.01),
    "slide": (0, 0.005),
    "lift": (0.85, 1.15),
    "travel": (0.85, 1.15),
    "jitter": (0, 1.1),
    "plain_jitter": (0, 1.1),
    "loop_gap": (0, 1),
    "key_error": (0, 1),
    "keys": (0, 0.2),
    "broken": (0, 0),
}


def attempt(*arguments: object) -> dict:
    with redirect_stdout(StringIO()) as printed:
        code = run([*map(str, arguments), "--json"])
    if code > 128:  # The command caught a signal that was meant for the benchmark.
        sys.exit(code)
    return json.loads(printed.getvalue())


def refusal(outcome: dict) -> str:
    return next(
        f"{each['code']}: {each['message']}" for each in outcome["findings"] if each["severity"] == "fail"
    )


def clips() -> dict[str, Path]:
    """A folder of OpenPose's frames is one clip."""
    files = [*sorted((DATA / "bvh").rglob("*.bvh")), *sorted((DATA / "poses").rglob("*.json"))]
    found = [each.parent if re.search(r"\d{4}(_keypoints)?\.json$", each.name) else each for each in files]
    return {each.name.removesuffix(".json").removesuffix(".bvh"): each for each in found}


def make_rig(name: str, out: Path) -> None:
    if name == "wren":
        bonesmith("demo", out)
    elif name == "spineboy":
        bonesmith("import", DATA / "spine/4.3/spineboy/spineboy-pro.json", "--out", out)
    else:
        bonesmith("parts", "build", DATA / "layers" / name, "--out", out)


def retarget(rig: Path, clean: Path, out: Path) -> dict:
    return attempt(
        "pose", "retarget", "--rig", rig / "rig.json", "--pose", clean, "--name", "take", "--out", out
    )


def own_motion(rig: Path, out: Path) -> Path:
    """A copy of the rig's motion spec, which may hold its springs and its setup."""
    return Path(shutil.copy(rig / "motion.json", out))


def over_clips(rigs: dict[str, Path], wanted: str, work: Path) -> None:
    passed, measured = Counter[str](), Counter[str]()
    print(f"{'':38}" + "".join(f"{name[:9]:>10}" for name in (*BARS, "angle")))
    takes = {name: [source] for name, source in clips().items()}
    takes |= {f"{name}-loop": [*takes[name], "--loop"] for name in CYCLIC}
    for name, source in takes.items():
        if wanted not in name:
            continue
        clean = work / f"{name}.json"
        if not (outcome := attempt("pose", "clean", "--pose", *source, "--out", clean))["ok"]:
            print(f"{name}: not cleaned. {refusal(outcome)}")
            continue
        for label, rig in rigs.items():
            outcome = retarget(rig, clean, own_motion(rig, work / f"{name}-{label}.json"))
            measured["written"] += 1
            passed["written"] += outcome["ok"]
            if not outcome["ok"]:
                print(f"{name} {label}: refused. {refusal(outcome)}")
                continue
            made, codes = outcome["result"], [each["code"] for each in outcome["findings"]]
            figures = made["measures"] | {
                "keys": made["keys"] / (made["frames"] * made["channels"]),
                "broken": sum(each.startswith(("M01", "M03")) for each in codes),
            }
            line = f"{name[:24]:25}{label:13}"
            for bar, (low, high) in BARS.items():
                value = figures[bar]
                is_met = value is not None and low <= value <= high
                measured[bar] += value is not None
                passed[bar] += is_met
                line += f"{'- ':>10}" if value is None else f"{value:9.3g}{' ' if is_met else '*'}"
            notes = " ".join(sorted({each.removeprefix("POSE_") for each in codes}))
            print(f"{line}{figures['angle_error'] or 0:9.1f}  {notes}", flush=True)
    print("Within the bar: " + ", ".join(f"{bar} {passed[bar]}/{count}" for bar, count in measured.items()))


def round_trips(rigs: dict[str, Path], work: Path) -> None:
    """The most that any segment differs, between an animation and its retargeted joints."""
    for label, rig in rigs.items():
        motion, errors = own_motion(rig, work / f"back-{label}.json"), {}
        for preset in ("walk", "run", "jump", "hit", "wave", "dance"):
            bonesmith(
                "animate", preset, "--rig", rig / "rig.json", "--out", motion, "--name", "own", "--force"
            )
            with trial_of(rig / "rig.json", json.loads(motion.read_bytes())) as trial:
                before = joints_of(trial.rig({}), "own")[0]
            (work / "back.json").write_bytes(encode_sequence(before))
            if not (outcome := retarget(rig, work / "back.json", motion))["ok"]:
                errors[preset] = refusal(outcome)
                continue
            with trial_of(rig / "rig.json", json.loads(motion.read_bytes())) as trial:
                compiled = trial.rig({})
                after = joints_of(compiled, "take")[0]
            turns = [
                np.angle(
                    np.divide(*((each.joint(b) - each.joint(a)) @ (1, 1j) for each in (before, after))),
                    deg=True,
                )
                for a, b in automatic_map(compiled).segments().values()
                if len(before.times) == len(after.times) and np.isfinite(before.joint(b)).all()
            ]
            worst = np.abs(turns).max() if turns else np.inf
            errors[preset] = f"{worst:.2f}{'*' * int(worst > 1)}"
        print(
            f"Round trip on {label}, degrees: " + ", ".join(f"{name} {each}" for name, each in errors.items())
        )


def speed(rigs: dict[str, Path], work: Path) -> None:
    """CPU time, the best of two."""

    def seconds(*arguments: object) -> float:
        return min(timed([*map(str, arguments)], work)[1] for _ in range(2)) / 1000

    peer = seconds("-c", "import numpy")
    print(f"import numpy: {peer:.2f} s")
    for length in (10, 100):
        source, clean = write_walk(work / "long.bvh", length), work / f"long-{length}.json"
        cleaning = seconds("-m", "bonesmith", "pose", "clean", "--pose", source, "--out", clean)
        for label, rig in rigs.items():
            files = "--rig", rig / "rig.json", "--out", own_motion(rig, work / f"long-{label}.json")
            solving = seconds(
                "-m", "bonesmith", "pose", "retarget", *files, "--pose", clean, "--name", "take"
            )
            total = cleaning + solving
            print(
                f"{length} s on {label}: clean {cleaning:.2f} + retarget {solving:.2f} = {total:.2f} s"
                f"{'*' * (total > 0.3 * length)}, {total / peer:.0f} times the import",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clip", default="", help="only clips with this in their name")
    parser.add_argument("--rig", default="", help="only rigs with this in their name")
    parser.add_argument("--only", choices=["clips", "back", "speed"])
    parser.add_argument("--rigs", type=Path, help="a folder in which the rigs are kept between runs")
    parser.add_argument("--out", type=Path, help="a folder in which to keep the motions and pictures")
    options = parser.parse_args()
    only = options.only or ("clips" if options.clip else None)
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.out or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        rigs = {name: (options.rigs or work).resolve() / name for name in RIGS if options.rig in name}
        for name, folder in rigs.items():
            if not folder.exists():
                make_rig(name, folder)
        if only in (None, "clips"):
            over_clips(rigs, options.clip, work)
        if only in (None, "back"):
            round_trips(rigs, work)
        if only in (None, "speed"):
            speed(rigs, work)


if __name__ == "__main__":
    main()
