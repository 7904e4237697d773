"""Each command that writes, on a disk that fills and killed in the middle of a write.

A cap on the size of files does both: the write that crosses it fails if SIGXFSZ is ignored, and ends the
process on the spot if it is not.
"""

import re
import signal
import sys

import pytest

from support.everyday import FIGURE, ROBOT, command, succeed
from support.pictures import snapshot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")

BUILD = "build --rig {beast|whole}/rig.json --motion {beast|whole}/motion.json --out out"

# {old|new} makes the second run's output differ from the first's.
WRITERS = [
    BUILD,
    f"{BUILD} --pack --binary",
    "import {bare|built} --out out",
    *(
        f"render built --out out --size {{48|56}} --fps 4 --format {kind}"
        for kind in ("png", "gif", "apng", "webp", "sheet")
    ),
    "inspect built --out out/bones.png --size {400|410}",
    "check --candidate built --frames {frames|gif/walk.gif} --out out/worst.png",
    "web {built|packed} --out out/page.html",
    "web {built|packed} --out out",
    "review built --feedback notes --export out",
    "bench make {packed|built} --out out",
    f"animate walk {ROBOT} --map bones.json --out out/motion.json --energy {{1|0.5}} --force",
    "pose clean --pose {detected.json|walk.bvh} --out out/walk.json",
    f"pose retarget {ROBOT} --pose walk.json --name a --out out/motion.json --tolerance {{2|4}} --force",
    f"fit {ROBOT} --frames frames --out out/motion.json --name {{a|b}} --force",
    "parts assemble {layers|art.psd} --out out",
    "parts propose hero --triangles 0 --facing {right|left}",
    "parts inputs flat.png --out out --size {256|320}",
    "skills install --dir out",
    "sprite init --name {a|b} --force",
    "sprite ask {knight|thief} --name hero --force",
    "sprite shade ranger.sil --out out/a.spr --sheet out/a.png",
    "sprite reshade ranger.sil --mat {stone|cloth} --out out/a.spr --sheet out/sheet/a.png",
    "sprite import flat.png --spr out/a.spr --compare out/a.png {|--flip}",
    "sprite rig figure.spr --draft --out out/a.rig --sheet out/a.png",
    "sprite sheet out/all.png figure.spr --scale {2|3}",
    "sprite anim figure.spr --kind {idle|walk} --out-png out/a.png --out-gif out/a.gif --out-anm out/a.anm",
    "sprite export figure.spr --kind {idle|walk} --out out",
    f"taste winner taste.pref {FIGURE} --out out/best.mot",
    "evolve fit taste.pref --out out/taste.json",
    f"evolve walk {FIGURE} --gens 1 --pop 4 --seed {{1|2}} --out out/walk.mot",
    "stage sim room.rml --inputs {right|left}:30 --record out/run.rr",
    "stage shot out/shot.png run.rr --at {1|9}",
    "stage shot out/shot.gif run.rr --frames {3|4}",
]


def under_cap(line, size, on_crossing):
    import resource

    from support.capped import capped

    def run():
        signal.signal(signal.SIGXFSZ, on_crossing)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        return command(line).codes

    return capped(run, 120, 8 << 30)


def visible(files):
    return {name: data for name, data in files.items() if ".tmp/" not in str(name)}


@pytest.mark.parametrize("line", WRITERS)
def test_the_old_output_stays_whole(everyday, line):
    old, new = (re.sub(r"\{(.*?)\|(.*?)\}", side, line) for side in (r"\1", r"\2"))
    given = snapshot(everyday)
    succeed(old)
    before = snapshot(everyday)
    # Small files get written, and a large one does not.
    size = max(len(data) for name, data in before.items() if given.get(name) != data) // 3

    full = under_cap(new, size, signal.SIG_IGN)
    assert (full.fault, full.value) == (None, ["OUTPUT_UNWRITABLE"])
    assert snapshot(everyday) == before

    assert under_cap(new, size, signal.SIG_DFL).fault == f"ended by {-signal.SIGXFSZ}"
    assert visible(snapshot(everyday)) == before
