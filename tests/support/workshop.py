"""A sprite project whose one asset is the bare figure that `sprite ask` shows."""

import re
from pathlib import Path

SIL, RIG, SPR = (Path(f"assets/hero.{suffix}") for suffix in ("sil", "rig", "spr"))


def start(cli, canvas="24x40"):
    """In the working folder. Returns the brief."""
    assert cli("sprite", "init", "--canvas", canvas).code == 0
    return answer(cli)


def answer(cli):
    brief = cli("sprite", "ask", "a gunman in a long coat", "--name", "hero").out
    for suffix, text in re.findall(r"```(sil|rig)\n(.*?)```", brief, re.DOTALL):
        Path(f"assets/hero.{suffix}").write_text(text)
    return brief


def edit(path, pattern, new, count=1):
    text, made = re.subn(pattern, new, path.read_text(), count=count, flags=re.MULTILINE)
    assert made, pattern
    path.write_text(text)
