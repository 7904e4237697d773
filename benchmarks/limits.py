"""Tries each limit at its value and just over it, under a cap on CPU time and memory.

    python benchmarks/limits.py [NAME...]

At the limit, a command should work within the cap. Just over it, it should be refused, and cheaply.
Linux only.
"""

import contextlib
import json
import math
import os
import shutil
import struct
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from PIL import Image

from bonesmith.base import limits
from support.capped import capped
from support.everyday import FIGURE, SMALL, command, furnish
from support.pictures import slide, square_rig

Json = dict[str, Any]
SECONDS, MEMORY = int(os.environ.get("CAP_SECONDS", "120")), 8 << 30
DRAW = f"render new --out new/frames {SMALL}"


def write(name: str, content: Any) -> str:
    Path("new").mkdir(exist_ok=True)
    Path("new", name).write_text(content if isinstance(content, str) else json.dumps(content))
    return f"new/{name}"


def read(name: str) -> Any:
    return json.loads(Path(name).read_bytes())


def sides(pixels: int) -> tuple[int, int]:
    """Of a square of that many pixels or just fewer; one more row if the number is odd, as when over."""
    side = math.isqrt(pixels)
    return side, pixels // side + pixels % 2


def png(name: str, width: int, height: int) -> str:
    """Opaque, and written without holding its pixels."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    packer, row = zlib.compressobj(1), b"\0" + b"\xc8\x50\x28\xff" * width
    rows = b"".join(packer.compress(row) for _ in range(height)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0))
    Path("new").mkdir(exist_ok=True)
    Path("new", name).write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b""))
    return f"new/{name}"


def skeleton(line: str = DRAW, animations: Json | None = None, **more: list[Json]) -> str:
    """The red square, with `more` added to its lists."""
    square_rig(Path("new"), animations or {"go": slide((0, 0), (1, 9))})
    data = read("new/skeleton.json")
    write("skeleton.json", data | {key: data[key] + added for key, added in more.items()})
    return line


def attachment(fields: Json, line: str = DRAW) -> str:
    skeleton()
    data = read("new/skeleton.json")
    data["skins"][0]["attachments"]["square"]["square"] |= fields
    write("skeleton.json", data)
    return line


def page(width: int, height: int, count: int = 1) -> str:
    skeleton()
    png("0.png", width, height)
    for n in range(1, count):
        os.link("new/0.png", f"new/{n}.png")
    pages = [f"{n}.png\nsize:{width},{height}\nsquare{n or ''}\nbounds:0,0,8,8\n" for n in range(count)]
    write("skeleton.atlas", "\n".join(pages))
    return DRAW


def padded(name: str, size: int, line: str, filler: str = " ") -> str:
    text = Path(name).read_text()
    return line.format(write(Path(name).name, text + (filler * size)[: size - len(text)]))


def image_bytes(size: int) -> str:
    os.truncate(png("0.png", 8, 8), size)
    return "sprite import new/0.png --spr new/a.spr"


def nested(depth: int) -> str:
    text = json.dumps(read("joints.json") | {"note": 0})[:-2] + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    return f"parts propose hero --triangles 0 --keypoints {write('joints.json', text)}"


def strip(count: int) -> str:
    points = [(n // 2, n % 2) for n in range(count)]
    mesh = {
        "type": "mesh",
        "uvs": [each for x, y in points for each in (x / count, y)],
        "vertices": [each for point in points for each in point],
        "triangles": [n + step for n in range(count - 2) for step in ((0, 1, 2), (1, 0, 2))[n % 2]],
    }
    return attachment(mesh)


def sequence(count: int) -> str:
    attachment({"sequence": {"count": count, "start": 0}})
    write(
        "skeleton.atlas",
        "page.png\nsize:8,8\n" + "".join(f"square{n}\nbounds:0,0,8,8\n" for n in range(count)),
    )
    return DRAW


def draw_orders(numbers: int) -> str:
    slots = [{"name": f"s{n}", "bone": "root"} for n in range(9_999)]
    keys = [
        {"time": n / 10_000, "offsets": [{"slot": "s0", "offset": 1}]} for n in range((numbers - 1) // 10_000)
    ]
    return skeleton(animations={"go": {"drawOrder": keys}}, slots=slots)


def meshed(bones: int, triangles: int) -> str:
    png("art.png", 512, 512)
    chain = [
        {"name": f"b{n}", "parent": "root", "x": n % 16 * 28 - 220, "y": n // 16 * 26 - 220, "length": 20}
        for n in range(bones)
    ]
    generator = {"kind": "auto", "bones": [each["name"] for each in chain], "triangles": triangles}
    rig = {
        "spec": "rigc-rig/1",
        "name": "a",
        "images": ".",
        "skeleton": {"width": 512, "height": 512},
        "bones": [{"name": "root"}, *chain],
        "slots": [{"name": "art", "bone": "root", "attachment": "art"}],
        "skins": {"default": {"art": {"art": {"type": "mesh", "image": "art.png", "generator": generator}}}},
    }
    motion = {"spec": "rigc-motion/1", "archetype": "a", "animations": {}}
    return f"build --rig {write('rig.json', rig)} --motion {write('motion.json', motion)} --out new/build"


def footage(pixels: int) -> str:
    Path("new").mkdir()
    frames = [Image.new("P", (1024, 1024), n % 2) for n in range(2)]
    for each in frames:
        each.putpalette([0, 0, 0, 255, 0, 0])
    count = -(-pixels // 1024**2)
    frames[0].save(
        "new/a.gif", save_all=True, append_images=[frames[n % 2] for n in range(1, count)], duration=20
    )
    return "check --candidate built --frames new/a.gif"


def layers(pixels: int) -> str:
    png("0.png", 4096, 4096)
    listed = [{"name": f"l{n}", "file": "0.png"} for n in range(-(-pixels // 4096**2))]
    return f"parts assemble {write('layers.json', {'layers': listed})} --out new/out"


def bvh(frames: int = 19, joints: int = 0) -> str:
    head, _, rows = Path("walk.bvh").read_text().partition("MOTION")
    rows = rows.strip().splitlines()[2:]
    extra = max(0, joints - head.count("OFFSET"))
    added = "".join(f"JOINT x{n}\n{{\nOFFSET 0 1 0\nCHANNELS 0\n}}\n" for n in range(extra))
    table = "\n".join(rows[n % len(rows)] for n in range(frames))
    text = f"{head.rstrip()[:-1]}{added}}}\nMOTION\nFrames: {frames}\nFrame Time: 0.01\n{table}\n"
    return f"pose clean --pose {write('a.bvh', text)} --out new/a.json"


def crowd(count: int) -> str:
    frames = [each | {"people": each["people"] * count} for each in read("detected.json")]
    return f"pose clean --pose {write('crowd.json', frames)} --out new/a.json"


def drawing(width: int, height: int, zones: int = 1) -> str:
    marks = [chr(0x4E00 + n) for n in range(zones)]
    rows = ["".join(marks[(x + y) // 8 % zones] for x in range(width)) for y in range(height)]
    text = "format sil/1\nname a\n" + "".join(f"zone {each} steel\n" for each in marks) + "\n".join(rows)
    return f"sprite shade {write('a.sil', text)} --out new/a.spr"


def block(side: int) -> str:
    write("a.rig", f"part torso x=0,{side - 1} y=0,{side - 1} pivot=0,0\n")
    head = f"format spr/1\nname a\nsize {side} {side}\nanchor 0 {side}\npalette c85028\nrows\n"
    return write("a.spr", head + ("0" * side + "\n") * side + "end\n")


def boxes(count: int) -> str:
    rig = Path("figure.rig").read_text()
    rig += "".join(
        f"part p{n} x=7,8 y=7,8 pivot=7,7 parent=torso\n" for n in range(count - rig.count("part "))
    )
    return f"sprite anim figure.spr --rig {write('a.rig', rig)} --kind walk --out-png new/a.png"


def posed(pixels: int) -> str:
    options = f"--kind idle --pad 64 --frames {-(-pixels // 512**2)}"
    return f"sprite anim {block(384)} {options} --out-anm new/a.anm"


def comment(letters: int) -> str:
    notes = read("notes/feedback.json")
    write("feedback.json", notes | {"feedback": [notes["feedback"][0] | {"summary": "a" * letters}]})
    return "review built --feedback new --export new/out"


def scene(width: int, height: int, entities: int = 1) -> str:
    rows = ["." * width] * (height - 1) + ["#" * width]
    placed = "entity kind=player at=0,0\n" + "".join(
        f"entity kind=pickup at={9 + n % (width - 9)},1\n" for n in range(entities - 1)
    )
    return write("a.rml", f"scene name=a\n{placed}tiles\n" + "\n".join(rows) + "\nend\n")


def named(count: int, **fields: Any) -> list[Json]:
    return [{"name": f"n{n}", **fields} for n in range(count)]


# Each makes its input for an amount, and returns the command line.
CASES = {
    "TEXT_BYTES": lambda n: padded("walk.json", n, "pose clean --pose {} --out new/a.json"),
    "STATEMENT_BYTES": lambda n: padded("room.rml", n, "stage sim {} --frames 1", "# a\n"),
    "IMAGE_BYTES": image_bytes,
    "JSON_DEPTH": nested,
    "IMAGE_SIDE": lambda n: page(n, 8),
    "IMAGE_PIXELS": lambda n: page(*sides(n)),
    "ATLAS_PIXELS": lambda n: page(4096, 4096, -(-n // 4096**2)),
    "FOOTAGE_PIXELS": footage,
    "LAYER_PIXELS": layers,
    "BONES": lambda n: skeleton(bones=named(n - 2, parent="root")),
    "SLOTS": lambda n: skeleton(slots=named(n - 1, bone="root")),
    "CONSTRAINTS": lambda n: skeleton(constraints=named(n, type="physics", bone="body", x=1)),
    "MESH_VERTICES": strip,
    "GENERATOR_BONES": lambda n: meshed(n, 2_000),
    "AUTO_TRIANGLES": lambda n: meshed(4, n),
    "SEQUENCE_FRAMES": sequence,
    "MODEL_NUMBERS": draw_orders,
    "DURATION": lambda n: skeleton("lint new", {"go": slide((0, 0), (n, 9))}),
    "PHYSICS_FPS": lambda n: skeleton(constraints=named(1, type="physics", bone="body", x=1, fps=n)),
    "FRAMES": lambda n: skeleton(
        f"sample new --animation go --fps {n / 1000}", {"go": slide((0, 0), (1000, 9))}
    ),
    "CLIP_FRAMES": bvh,
    "CROWD": crowd,
    "BVH_JOINTS": lambda n: bvh(joints=n),
    "SPRITE_PARTS": boxes,
    "SHADED_PIXELS": lambda n: drawing(*sides(n)),
    "SPRITE_ZONES": lambda n: drawing(1024, 64, n),
    "SPRITE_SIDE": lambda n: f"sprite show {block(n)} --out new/b.spr",
    "COMMENT_LETTERS": comment,
    "TASTE_PAIRS": lambda n: f"taste {FIGURE} --auto --pairs {n} --out new/a.pref",
    "MOTION_FRAMES": lambda n: f"sprite anim figure.spr --kind walk --frames {n} --out-gif new/a.gif",
    "POSED_PIXELS": posed,
    "IMPORT_PIXELS": lambda n: f"sprite import {png('0.png', *sides(n))} --native 64x64 --spr new/a.spr",
    "EVOLVE_WALKS": lambda n: f"evolve walk {FIGURE} --pop 100 --gens {-(-n // 100)} --out new/a.mot",
    "STAGE_CELLS": lambda n: f"stage sim {scene(*sides(n))} --frames 60",
    "STAGE_ENTITIES": lambda n: f"stage sim {scene(1000, 4, n)} --frames 60",
    "STAGE_FRAMES": lambda n: f"stage sim {scene(20, 4)} --frames {n}",
    "STAGE_GIF_FRAMES": lambda n: f"stage shot new/a.gif room.rml --frames {n}",
    "RECORDING_BYTES": lambda n: (
        os.truncate(write("a.rr", Path("run.rr").read_text()), n) or "stage verify new/a.rr"
    ),
}


def tried(make: Callable[[int], str], amount: int) -> str:
    line = capped(lambda: make(amount), 120, MEMORY)
    assert not line.fault, line.fault

    def run() -> str:
        # On one core a command starts no workers, which would each get a cap of their own.
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        outcome = command(line.value)
        failures = [each["code"] for each in outcome.json["findings"] if each["severity"] == "fail"]
        return failures[0] if failures else "works"

    done = capped(run, SECONDS, MEMORY)
    shutil.rmtree("new", ignore_errors=True)
    said = "over the cap on time" if done.fault and done.seconds > SECONDS - 2 else done.fault or done.value
    return f"{said} | {done.seconds:.1f} | {done.megabytes:.0f}"


def main(names: list[str]) -> None:
    print("| Limit | At it | CPU s | MB | Just over | CPU s | MB |\n|---|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(furnish(Path(folder))):
        for name in names or CASES:
            most = getattr(limits, name).most
            print(f"| {name} | {tried(CASES[name], most)} | {tried(CASES[name], most + 1)} |", flush=True)
    stated = [name for name, value in vars(limits).items() if isinstance(value, limits.Limit)]
    print("\nNot tried here:", ", ".join(name for name in stated if name not in CASES))


if __name__ == "__main__":
    main(sys.argv[1:])
