"""Installing our skills in the Agent Skills layout: a folder for each, named like it, with a SKILL.md."""

import os
from collections.abc import Iterable
from pathlib import Path

from bonesmith.formats.pictures.seal import sealed_html
from bonesmith.pipeline.sealed import write_sealed

_TEXTS = Path(__file__).with_name("texts")
# Claude Code reads only the first, and Codex only the second. Other tools read one or both.
_USUAL = (".claude/skills", ".agents/skills")


def skills() -> dict[str, str]:
    """Each skill's Markdown, by its name."""
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(_TEXTS.glob("*.md"))}


def usual_folders(root: Path) -> list[Path]:
    """Where agent tools look for skills under a project or a home folder."""
    return [root / folder for folder in _USUAL]


def install(folders: Iterable[Path], *, force: bool = False) -> list[Path]:
    """Writes every skill into each folder, and returns the files.

    If one that is there has been edited, nothing is written, unless `force`.
    """
    texts = skills()
    # People link one tool's folder to another's, so that both read the same files.
    distinct: dict[str, tuple[Path, bytes]] = {}
    for folder in folders:
        for name, text in texts.items():
            data = sealed_html(text.encode() + b"\n")
            distinct.setdefault(os.path.realpath(folder / name), (folder / name / "SKILL.md", data))
    files = dict(distinct.values())
    write_sealed(files, force=force)
    return list(files)
