"""The player's JavaScript, as files for a site or inlined in one page."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path

PLAYER = Path(__file__).with_name("js")
# The formatter writes each import and re-export of a module of ours in this way.
_SPECIFIER = re.compile(r'^((?:import|export|\})[^\n"]*)"(\.[^"\n]+\.js)";$', re.MULTILINE)
_PREFIX = "bonesmith/"


def package_files() -> dict[str, bytes]:
    """The npm package, by path: everything but our own pages."""
    files = sorted(path for path in PLAYER.rglob("*") if path.is_file())
    named = {path.relative_to(PLAYER).as_posix(): path for path in files}
    return {name: path.read_bytes() for name, path in named.items() if not name.startswith("page/")}


def import_map(entry: str) -> dict[str, str]:
    """`entry` and all that it imports, as data URLs under the names `bonesmith/PATH`.

    A page opened from disk cannot import files, and a data URL has no folder for a path to be relative to.
    """
    urls: dict[str, str] = {}
    due = [entry]
    while due:
        if _PREFIX + (name := due.pop()) not in urls:
            text, imported = _by_name(name)
            urls[_PREFIX + name] = data_url("text/javascript", text.encode())
            due += imported
    return urls


def _by_name(name: str) -> tuple[str, list[str]]:
    """A module's text with its relative imports made absolute, and their paths."""
    imported = []

    def absolute(found: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2])))
        return f'{found[1]}"{_PREFIX}{imported[-1]}";'

    return _SPECIFIER.sub(absolute, (PLAYER / name).read_text(encoding="utf-8")), imported


def data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"
