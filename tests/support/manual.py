"""The repository's Markdown pages, and the command lines in them."""

import re
import shlex

from support.examples import FENCE
from support.needs import REPOSITORY

PAGES = [
    path.relative_to(REPOSITORY).as_posix()
    for pattern in ("README.md", "docs/*.md", "examples/*/README.md", "tests/README.md", "tests/*/README.md")
    for path in sorted(REPOSITORY.glob(pattern))
]
_COMMAND = re.compile(r"^(?:\$ )?(?:\w+=\S+ )?(?:uv run )?bonesmith (.*)", re.MULTILINE)


def read(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", read(page))


def commands(block):
    """The arguments of each `bonesmith` line of a fenced block."""
    return [shlex.split(line, comments=True) for line in _COMMAND.findall(block)]
