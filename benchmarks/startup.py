"""Start-up of every command, beside importing NumPy: python benchmarks/startup.py [WORD ...]

Each figure is the least CPU time of a whole process over several rounds, with the peer run in every round.
"""

import argparse
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from support.commands import commands  # noqa: E402

PEER = ["-c", "import numpy"]
HEAVY = ("numpy", "PIL", "scipy", "shapely", "psd_tools", "cmaes", "yaml")
SPECS = "--rig specs/rig.json --motion specs/motion.json"
RANGER = "sprites/assets/ranger.spr"
# On the stored samples, which are so small that start-up is most of the cost.
RUNS = [
    "guide coordinates",
    "schema rig",
    "skills install --dir new",
    f"build {SPECS} --out new",
    "validate built",
    "explain built",
    "sample built",
    "measure built",
    "diff built binary/skeleton.skel",
    "import built --out new",
    "render built --out new --size 48 --fps 2",
    "inspect built --out new/bones.png",
    "lint built",
    "check --candidate built --frames frames",
    "bench rung --candidate built",
    "web built --out new/page.html",
    "review built --export new",
    "parts assemble parts/layers --out new",
    "animate idle --rig parts/rig.json --out new/motion.json",
    "pose clean --pose poses/walk.json --out new/walk.json",
    "exam grade task",
    "sprite mats",
    f"sprite show {RANGER}",
    f"sprite anim {RANGER} --out-png new/walk.png",
    "sprite verify sprites/idle.anm",
    "taste report sprites/taste.pref",
    "evolve fit sprites/taste.pref",
    "stage scene stage/room.rml",
    "stage sim stage/room.rml --inputs stage/keys.txt",
    "stage verify stage/run.rr",
    "stage shot new/shot.png stage/run.rr --at 3",
]


def run(arguments: list[str], folder: Path) -> tuple[float, str]:
    """The CPU seconds of one Python process, and its standard error."""
    shutil.rmtree(folder / "new", ignore_errors=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    # One thread, or the peer would be charged for a pool that grows with the machine.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    # An installed package has its bytecode, whatever this shell's settings.
    environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder.parent / "bytecode")}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    # The stored task is not handed in, so its grade is a failure.
    if done.returncode and "EXAM_NOT_HANDED_IN" not in done.stdout:
        sys.exit(f"{shlex.join(arguments)} failed:\n{done.stdout or done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stderr


def libraries(arguments: list[str], folder: Path) -> list[str]:
    """The heavy ones that it imports. This run also warms the caches."""
    log = run(["-X", "importtime", *arguments], folder)[1]
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    return [name for name in HEAVY if name in imported]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only command lines that hold one of these")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    lines = [*(f"{name} --help".strip() for name in commands()), *RUNS]
    chosen = [line for line in lines if any(word in line for word in options.words or [""])]
    jobs = {line: ["-m", "bonesmith", *line.split()] for line in chosen}
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(TESTS / "stored" / "0.1", Path(scratch) / "work")
        loaded = {line: libraries(arguments, folder) for line, arguments in jobs.items()}
        rounds = [
            {line: run(arguments, folder)[0] for line, arguments in ({"": PEER} | jobs).items()}
            for _ in range(options.rounds)
        ]
    peer = min(each[""] for each in rounds)
    print(f"{peer * 1000:5.0f} ms  1.00  python -c 'import numpy'")
    for line in jobs:
        best = min(each[line] for each in rounds)
        print(f"{best * 1000:5.0f} ms  {best / peer:4.2f}  {line}  {' '.join(loaded[line])}".rstrip())


if __name__ == "__main__":
    main()
