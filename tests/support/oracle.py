"""The official Spine runtimes as a reference; see tests/oracle/README.md."""

import functools
import json
import os
import shutil
import subprocess

from support.needs import REPOSITORY, need, need_program

ORACLE = REPOSITORY / "tests" / "oracle" / "oracle"
TOLERANCE = 0.01


def oracle(command, *arguments):
    """Runs one oracle command and returns the JSON that it prints."""
    need_program("node")
    if command == "render":
        need(os.environ.get("CHROMIUM") or shutil.which("chromium"), "Chromium")
    done = subprocess.run([ORACLE, command, *map(str, arguments)], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@functools.cache
def _server():
    return subprocess.Popen(
        [ORACLE, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )


def ask(command, *files, **options):
    """Like `oracle`, through one Node process for the whole run, which saves its start-up each time."""
    need_program("node")
    server = _server()
    server.stdin.write(
        json.dumps({"command": command, "files": list(map(str, files)), "options": options}) + "\n"
    )
    server.stdin.flush()
    answer = json.loads(server.stdout.readline())
    assert "error" not in answer, answer["error"]
    return answer


def assert_close(worst, tolerance=TOLERANCE):
    """Checks what `against` or `compare` answered."""
    assert worst["frames"] > 0
    assert worst["mismatches"] == [], worst["mismatches"]
    assert worst["bone"]["value"] <= tolerance, worst["bone"]
    assert worst["vertex"]["value"] <= tolerance, worst["vertex"]
    assert worst["color"]["value"] <= 1e-4, worst["color"]


def assert_steps(skeleton):
    """The skeleton loads in spine-core, and every animation in every skin stays finite."""
    assert ask("step", skeleton)["broken"] == []


def assert_poses_match(skeleton, scratch, fps=29):
    """Our poses of the setup and of every animation, in every skin, are the official runtime's."""
    import msgspec

    from bonesmith.engine.load import load
    from bonesmith.engine.pose.poser import Poser
    from bonesmith.engine.sample import sample_frames

    model, _ = load(skeleton)
    bare = Poser(model)
    for skin in [None, *(each.name for each in model.skins if each.name != "default")]:
        poser = bare.wearing(skin)
        for animation in [None, *(each.name for each in model.animations)]:
            frames = list(sample_frames(poser, animation, fps))
            sample = {"animation": animation, "skin": skin, "fps": fps, "frames": frames}
            (scratch / "sample.json").write_bytes(msgspec.json.encode(sample))
            assert_close(ask("against", skeleton, scratch / "sample.json"))
