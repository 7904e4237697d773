"""One folder with a small file of each format that people save or type, and the commands that use them."""

import contextlib
import io
import json
import os
import shlex
import shutil
from unittest import mock

from bonesmith.cli.main import run
from support import specs
from support.cli import Outcome
from support.layering import flattened, layers_of, write_listed, write_psd
from support.needs import REPOSITORY
from support.tasting import write_figure
from support.walking import write_walk
from support.whole_specs import stagehand

STORED = REPOSITORY / "tests" / "stored"
ROBOT = "--rig robot/rig.json"
SMALL = "--size 48 --fps 4"
FIGURE = "figure.spr figure.rig"

# In order: a later one reads what an earlier one wrote.
_MAKING = [
    f"build {ROBOT} --motion robot/motion.json --out built --pack",
    "build --rig whole/rig.json --motion whole/motion.json --out packed --pack",
    "build --rig whole/rig.json --motion whole/motion.json --out binary --pack --binary",
    "build --rig beast/rig.json --motion beast/motion.json --out beastly --pack",
    f"render built --out frames {SMALL}",
    *(f"render built --out {kind} {SMALL} --format {kind}" for kind in ("sheet", "gif", "apng", "webp")),
    "pose clean --pose walk.bvh --out walk.json",
    f"pose retarget {ROBOT} --pose walk.json --name stroll --out strolled/motion.json",
    "sprite init --name game --canvas 32x48",
    "sprite anim figure.spr --kind idle --out-anm idle.anm --out-png idle.png --out-json idle.json",
    f"taste {FIGURE} --auto --pairs 12 --out taste.pref",
    "evolve fit taste.pref --out taste.json",
    "stage sim room.rml --inputs right:20 --record run.rr",
    "bench make built --out rung",
]


def command(line):
    """Runs a command line with `--json` in this process. A bug raises."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace"), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.dict(os.environ, BONESMITH_DEBUG="1"),
    ):
        code = run([*shlex.split(line), "--json"])
    out.seek(0)
    return Outcome(code, out.read(), err.getvalue())


def succeed(line):
    outcome = command(line)
    assert outcome.code == 0, (line, outcome.out)


def furnish(folder):
    """Fills `folder`, and returns it."""
    shutil.copytree(REPOSITORY / "src/bonesmith/learn/bench/ladder/robot", folder / "robot")
    shutil.copytree(STORED / "signal.review", folder / "notes")
    shutil.copy(REPOSITORY / "examples/sprite/assets/ranger.sil", folder)
    for name, make in (("whole", stagehand), ("beast", specs.creature), ("face", specs.cut)):
        make(folder / name).save()
    write_figure(folder)
    write_walk(folder / "walk.bvh", seconds=1.2, fps=15)
    for name, text in _TYPED.items():
        (folder / name).write_text(
            text if isinstance(text, str) else json.dumps(text, indent=1), encoding="utf-8"
        )
    with contextlib.chdir(folder):
        for line in _MAKING:
            succeed(line)
    for name, source in (("bare", "packed"), ("bare-beast", "beastly")):
        shutil.copytree(
            folder / source, folder / name, ignore=shutil.ignore_patterns("*.meta.json", "*.model.json")
        )
    layers, joints = layers_of(folder / "built", size=120)
    write_listed(layers, folder / "layers")
    write_psd(layers, folder / "art.psd")
    flattened(layers).save(folder / "flat.png")
    joints = {name: [float(each) for each in at] for name, at in joints.items()}
    (folder / "joints.json").write_text(json.dumps({"joints": joints}, indent=1))
    listed = "".join(f"- name: {name}\n  loc: {at}\n" for name, at in joints.items())
    (folder / "joints.yaml").write_text(f"skeleton:\n{listed}")
    with contextlib.chdir(folder):
        succeed("parts assemble layers --out hero")
    (folder / "hero" / "parts.json").write_text(json.dumps(_CORRECTIONS, indent=1))
    return folder


def _detected(frame):
    """Body-18, upright and drifting right."""
    xs = (0, 0, -9, -12, -13, 9, 12, 13, -5, -6, -6, 5, 6, 6, -2, 2, -4, 4)
    ys = (10, 20, 20, 35, 50, 20, 35, 50, 50, 70, 90, 50, 70, 90, 8, 8, 9, 9)
    points = [each for x, y in zip(xs, ys, strict=True) for each in (50 + frame + x, y, 0.9)]
    return {"canvas_width": 100, "canvas_height": 100, "people": [{"pose_keypoints_2d": points}]}


_CORRECTIONS = {
    "spec": "bonesmith-parts/1",
    "layers": {"arm_l": {"role": "arm", "side": "l", "material": "rigid", "drop": False}},
    "joints": {"neck": [50, 35], "l_knee": [55, 90]},
    "facing": "right",
    "scale": 1,
}
_TYPED = {
    "cuts.json": {"bot": {"rig": "robot/rig.json", "motion": "robot/motion.json", "out": "new"}},
    "bones.json": {"hip": "body", "head": "head", "thigh_l": "thigh_l", "shin_l": "shin_l"},
    "detected.json": [_detected(frame) for frame in range(8)],
    "keys.txt": "right:10 right+jump:5\nfire:3 left:4\n",
    "nod.mot": "format mot/1\nname nod\nfps 12\nloop yes\nframes 2\n\n"
    "frame 0\n  roots dy=260\n  head angle=-2000 dx=260\n\nframe 1\n  arm_front angle=3000 dy=100\n",
    "room.rml": """\
scene name=room gravity=1800 tile=32 seed=1
layer name=sky kind=4 depth=0 color=16,20,44
layer name=town kind=1 depth=0.3 color=34,40,72 y=150 h=240
entity kind=player at=1,2
entity kind=enemy at=5,2 range=64
entity kind=pickup at=3,1
entity kind=goal at=7,2
tiles
#.--....#
#....H..#
#..^.H..#
####=####
end
""",
}
