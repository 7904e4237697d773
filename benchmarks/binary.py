"""A binary skeleton beside `json` on the same data: python benchmarks/binary.py SKEL"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

from bonesmith.formats.spine.binary.read import read_binary
from bonesmith.formats.spine.binary.write import write_binary

ROUNDS = 9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skel", type=Path, help="a Spine 4.3 .skel file")
    stored = parser.parse_args().skel.read_bytes()
    data = read_binary(stored, "")
    text = json.dumps(data)
    jobs: dict[str, Callable[[], object]] = {
        "read_binary": lambda: read_binary(stored, ""),
        "json.loads": lambda: json.loads(text),
        "write_binary": lambda: write_binary(data),
        "json.dumps": lambda: json.dumps(data),
    }
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - start)
    for ours, peer in (("read_binary", "json.loads"), ("write_binary", "json.dumps")):
        print(f"{ours}: {best[ours] * 1000:.0f} ms of CPU, {best[ours] / best[peer]:.1f} times {peer}")


if __name__ == "__main__":
    main()
