"""The cost of an auto mesh, beside that of importing the libraries that make it.

Run: python benchmarks/meshes.py
"""

import time

import numpy as np


def main() -> None:
    start = time.process_time()
    from bonesmith.geometry.auto import Bone, auto_mesh

    importing = time.process_time() - start
    print(f"importing the mesher, NumPy aside: {importing:.2f} s")
    for length, budget in ((300, None), (4096, None), (4096, 10_000)):
        y, x = np.ogrid[: length // 4, :length]
        art = (2 * x / length - 1) ** 2 + (8 * y / length - 1) ** 2 < 1
        shoulder, elbow, wrist = ((length * share, length / 8) for share in (0.1, 0.5, 0.9))
        bones = [Bone(shoulder, ((shoulder, elbow),)), Bone(elbow, ((elbow, wrist),), 0)]
        times = []
        for _ in range(2):
            start = time.process_time()
            mesh = auto_mesh(art, bones, budget)
            times.append(time.process_time() - start)
        cost = f"{min(times):.2f} s, {min(times) / importing:.2f} of the import"
        print(f"{length} px, {len(mesh.triangles)} triangles: {cost}; bends {mesh.bends[1]}")


if __name__ == "__main__":
    main()
