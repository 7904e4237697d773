"""A short script of keys: `right:60 right+jump:20 wait:30`."""

import re
from itertools import groupby

from bonesmith.base import limits
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.formats.stage.keys import NAMES, from_letters

_WORDS = {**NAMES, "wait": 0}
_STEP = re.compile(r"([^:]+)(?::([0-9]{1,9}))?")


def read_script(text: str, file: str | None = None) -> bytes:
    """The keys of each frame. A step is names joined by `+`, then `:FRAMES` unless it lasts one."""
    script, findings = bytearray(), []
    for line, written in enumerate(text.splitlines(), 1):
        at = Place(file, line=line if file else None)
        for step in written.partition("#")[0].replace(",", " ").split():
            if not (match := _STEP.fullmatch(step)):
                fix = "write KEYS:FRAMES, such as right+jump:20"
                findings.append(USAGE.fail(f'"{step[:40]}" is not a step of keys', at, fix=fix))
                continue
            held = 0
            for name in match[1].split("+"):
                if (key := _WORDS.get(name.lower(), from_letters(name))) is None:
                    fix = suggest(name, _WORDS, "key")
                    findings.append(USAGE.fail(f'there is no key "{name[:40]}"', at, fix=fix))
                held |= key or 0
            frames = int(match[2] or 1)
            limits.STAGE_FRAMES.check(len(script) + frames, at, "shorten the script")
            script += bytes([held]) * frames
    if findings:
        raise Misuse(*findings)
    return bytes(script)


def write_script(script: bytes) -> str:
    """The text that `read_script` turns into these keys."""
    return " ".join(
        f"{'+'.join(name for name, key in NAMES.items() if keys & key) or 'wait'}:{len(list(frames))}"
        for keys, frames in groupby(script)
    )
