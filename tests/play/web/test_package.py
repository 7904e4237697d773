import gzip
import json
import subprocess
import tarfile

from bonesmith import __version__
from support.needs import need_program
from support.web import NODE_MODULES, PLAYER, need_packages

USE = """import { loadModel, RigPlayer, type Box } from "bonesmith";
import { BonesmithRig } from "bonesmith/element";
import { PixiRig } from "bonesmith/pixi";
import { PhaserRig } from "bonesmith/phaser";
import { ThreeRig } from "bonesmith/three";
const assets = await loadModel({ modelUrl: "rig.json" });
const player = new RigPlayer(document.body, assets, { mode: "canvas" });
player.on("event", (event) => event.name.toUpperCase());
export const box: Box = player.bounds();
export const others = [new BonesmithRig().player, new PixiRig(assets), new ThreeRig(assets), PhaserRig];
// @ts-expect-error
player.play(3);
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_packed_package_imports_in_node_and_has_types(tmp_path):
    need_program("npm")
    need_packages()
    packed = run("npm", "pack", "--silent", PLAYER, cwd=tmp_path).strip()
    modules = tmp_path / "node_modules"
    with tarfile.open(tmp_path / packed) as archive:
        archive.extractall(modules, filter="data")
    (modules / "package").rename(modules / "bonesmith")
    for name in ("pixi.js", "phaser", "three", "@types"):
        (modules / name).symlink_to(NODE_MODULES / name)
    script = 'await import("bonesmith/element"); console.log(Object.keys(await import("bonesmith")).join())'
    exported = run("node", "--input-type=module", "-e", script, cwd=tmp_path).strip()
    assert exported == "Rig,RigCanvas,RigPlayer,loadModel,parseModel"
    (tmp_path / "use.mts").write_text(USE)
    flags = ("--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "preserve")
    run(NODE_MODULES / ".bin" / "tsc", *flags, "use.mts", cwd=tmp_path)


def test_it_has_our_version_and_no_dependency():
    package = json.loads((PLAYER / "package.json").read_text())
    assert package["version"] == __version__
    assert "dependencies" not in package


def test_the_element_is_under_30_kb_gzipped():
    assert len(gzip.compress((PLAYER / "element.min.js").read_bytes())) < 30_000
