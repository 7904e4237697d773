"""The command that usually comes next, ready to paste."""

import shlex
from pathlib import Path

from bonesmith.base.files import shown


def next_command(*words: str | Path) -> str:
    return f"Next: bonesmith {shlex.join(map(shown, words))}"


def next_build(rig: Path, motion: Path) -> str:
    return next_command("build", "--rig", rig, "--motion", motion, "--out", motion.with_name("build"))
