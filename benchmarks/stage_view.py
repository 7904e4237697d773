"""The cost of a frame of the stage in CPU time: a step, its view, the picture, and its copy to a window.

uv run python benchmarks/stage_view.py RUN.rr [SCENE]
"""

import os
import sys
import time

import numpy as np

from bonesmith.play.stage.view.window import Window
from bonesmith.stage import FPS, Renderer, Replay


def main(recording: str, scene: str | None = None) -> None:
    replay = Replay(recording, scene)
    renderer, costs = Renderer(replay.scene), []
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    window, picture = Window("benchmark", renderer.size), None
    for frame in range(replay.frames + 1):
        started = time.process_time()
        renderer.watch(replay.seek(frame))
        window.show(picture := renderer.draw(picture))
        costs.append(1000 * (time.process_time() - started))
    median, slow = np.percentile(costs, (50, 99))
    late = sum(cost > 1000 / FPS for cost in costs)
    print("{}x{}".format(*renderer.size), f"median {median:.1f} ms, 99th percentile {slow:.1f} ms;", end=" ")
    print(f"{late} of {len(costs)} frames over 1/{FPS} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
