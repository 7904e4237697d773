"""Damages each format's file again and again, and lists the commands that then crash, warn, hang or swell.

    python benchmarks/fuzz.py [SECONDS_A_FORMAT] [FIRST_SEED] [WORD...]

Words keep the formats whose path holds one. To fuzz the kernels, run it through `.ci/sanitized`.
"""

import contextlib
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.capped import capped
from support.damage import damaged
from support.everyday import furnish
from support.readings import READINGS, answer

SECONDS_A_RUN, BYTES_A_RUN = 8, 2 << 30


def fuzz(name: str, lines: list[str], seconds: float, seed: int, kept: Path) -> int:
    """Prints each new fault, and keeps its file. Returns how many runs it made."""
    path, seen, first = Path(name), set(), seed
    whole = path.read_bytes()
    for line in lines:
        answer(line)  # Imports what it needs once, for every child.
    end = spent() + seconds
    while spent() < end:
        line, data = lines[seed % len(lines)], damaged(whole, random.Random(seed))
        path.write_bytes(data)
        run = capped(lambda line=line: answer(line).code, SECONDS_A_RUN, BYTES_A_RUN)
        if run.fault and run.fault not in seen:
            seen.add(run.fault)
            (kept / f"{seed}-{name.replace('/', '-')}").write_bytes(data)
            print(f"FAULT {name} seed {seed}: {line}\n    {run.fault}", flush=True)
        seed += 1
    path.write_bytes(whole)
    return seed - first


def spent() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def main(seconds: str = "10", seed: str = "0", *words: str) -> None:
    kept = Path(tempfile.mkdtemp(prefix="fuzz-"))
    folder, runs = furnish(kept / "files"), 0
    with contextlib.chdir(folder):
        for name, lines in READINGS.items():
            if any(word in name for word in words or [""]):
                runs += fuzz(name, lines, float(seconds), int(seed), kept)
    shutil.rmtree(folder)
    print(f"{runs:,} runs; the files that showed a fault are in {kept}")


if __name__ == "__main__":
    main(*sys.argv[1:])
