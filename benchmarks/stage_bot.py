"""How often the demo's bot wins, on each seed from 1: left alone, and with wrong keys forced on it.

uv run python benchmarks/stage_bot.py [SEEDS]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from bonesmith.stage import FPS
from support.stage_demo import trial


def main() -> None:
    seeds = range(1, 1 + int(sys.argv[1] if sys.argv[1:] else 200))
    for slips in (False, True):
        runs = {seed: trial(seed, slips=slips) for seed in seeds}
        wins = [run for run in runs.values() if run.status == "won"]
        seconds = [run.frames / FPS for run in wins] or [0]
        print(
            f"{'with slips' if slips else 'left alone'}: won {len(wins)} of {len(runs)}",
            f"in {min(seconds):.0f} to {max(seconds):.0f} s,",
            f"{sum(run.lives == 3 for run in wins)} with no life lost;",
            f"{len({run.enemy_shots for run in runs.values()})} different patterns of enemy fire",
        )
        for seed, run in runs.items():
            if run.status != "won":
                print(f"  seed {seed}: {run.status} at frame {run.frames}")


if __name__ == "__main__":
    main()
