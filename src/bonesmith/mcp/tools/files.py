"""Reading and writing specs, for a client that has no file tools of its own."""

import shutil
from pathlib import Path
from typing import Annotated, ClassVar

from bonesmith.base import limits
from bonesmith.base.files import (
    decode_text,
    encoding_of,
    entry_names,
    missing,
    native,
    read_bytes,
    read_text,
    shown,
)
from bonesmith.base.findings import Place, Refused
from bonesmith.base.output import not_ours, staged
from bonesmith.base.progress import Progress
from bonesmith.base.text import counted
from bonesmith.base.usage import misuse
from bonesmith.jobs.report import Report
from bonesmith.mcp.codes import EDIT_UNMATCHED
from bonesmith.mcp.tools.tool import Tool, about, path_to

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".apng")
WRITABLE = (".json", ".atlas", ".sil", ".spr", ".rig", ".mot", ".anm", ".ask", ".proj", ".md", ".txt")
PAGE_CHARACTERS = 20_000


class Read(Tool, kw_only=True):
    """List a folder, read a text file such as a spec, or see a picture. Long text comes a page at a time."""

    writes: ClassVar[bool] = False
    path: Annotated[str, path_to("A folder, a text file or a picture.")] = "."
    line: Annotated[int, about("The line to start at, such as a finding's.", ge=1)] = 1
    column: Annotated[int, about("Where in that line, to go on with a very long one.", ge=1)] = 1

    def run(self, progress: Progress) -> Report:
        path = Path(self.path)
        if path.is_dir():
            names = [name for name in entry_names(path) if not name.startswith(".")]
            text = "\n".join(name + "/" * (path / native(name)).is_dir() for name in names)
        elif not path.is_file():
            raise missing(path)
        elif path.suffix.lower() in PICTURES:
            from bonesmith.base.images import image_info

            if path.suffix.lower() == ".gif":
                return Report([], None, [], [path])
            info = image_info(path)
            size = {"width": info.width, "height": info.height}
            return Report([], size, [f"{info.width}x{info.height} px"], [path])
        else:
            text = read_text(path)
        return self._page(text.removesuffix("\n").split("\n"))

    def _page(self, lines: list[str]) -> Report:
        if self.line > len(lines):
            raise misuse(f"there is no line {self.line}", f"give 1 to {len(lines)}")
        rest = "\n".join(lines[self.line - 1 :])[self.column - 1 :]
        page, following = rest[:PAGE_CHARACTERS], None
        if len(page) < len(rest):
            if "\n" in page:
                page = page.rpartition("\n")[0]
                following = {"line": self.line + page.count("\n") + 1, "column": 1}
            else:
                following = {"line": self.line, "column": self.column + len(page)}
        report = Report([], {"lines": len(lines), "next": following})
        # Verbatim, tabs too, so that a piece of it can be given to `write`.
        report.text = page
        if following:
            report.text += "\n[Cut. Go on with line={line} column={column}.]".format_map(following)
        return report


class Write(Tool, kw_only=True):
    """Write a spec or a sprite's text file. With `replace`, it changes only that piece of the file.
    Nothing is checked until `build`.
    """

    path: Annotated[str, path_to(f"The file, ending in {', '.join(WRITABLE)}. Folders are made.")]
    text: Annotated[str, about("The whole file, or what takes the place of `replace`.")]
    replace: Annotated[str | None, about("Exact text that the file holds once.")] = None
    force: Annotated[bool, about("Needed to overwrite a whole file that exists.")] = False

    def run(self, progress: Progress) -> Report:
        # Through a link, to the file that it stands for.
        path = Path(self.path).resolve().relative_to(Path.cwd().resolve())
        # Hidden files and scripts are the settings and hooks of other programs, which would run them.
        if path.suffix.lower() not in WRITABLE or any(part.startswith(".") for part in path.parts):
            fix = f"give a file that is not hidden, and ends in {', '.join(WRITABLE)}"
            raise misuse(f'"{self.path}" is not a kind of file that this tool writes', fix)
        if path.exists() and not path.is_file():
            raise missing(path)
        data = self.text.encode() if self.replace is None else _edited(path, self.replace, self.text)
        limits.TEXT_BYTES.check(len(data), Place(self.path), "split the file")
        is_whole = self.replace is None and not self.force
        if is_whole and path.exists() and read_bytes(path, limits.TEXT_BYTES) != data:
            raise not_ours([path], "give `replace` to change a piece of it, or `force` to overwrite it")
        with staged(path.parent, is_ours=lambda _: True) as stage:
            (stage / path.name).write_bytes(data)
            if path.exists():
                shutil.copymode(path, stage / path.name)
        return Report([], {"path": path}, [f"Wrote {shown(path)}: {counted(len(data), 'byte')}."])


def _edited(path: Path, old: str, new: str) -> bytes:
    """In the file's own encoding and line ends."""
    data = read_bytes(path, limits.TEXT_BYTES)
    decode_text(data, shown(path))  # Refuses what is not text.
    text = data.decode(encoding_of(data))
    if "\r\n" in text:
        old, new = (each.replace("\r\n", "\n").replace("\n", "\r\n") for each in (old, new))
    if (count := text.count(old)) != 1:
        fix = "add the text around it" if count else "`read` the file, and copy the text with its spaces"
        message = f"the text to replace is in the file {counted(count, 'time')}"
        raise Refused(EDIT_UNMATCHED.fail(message, Place(shown(path)), found=count, required=1, fix=fix))
    return text.replace(old, new).encode(encoding_of(data))
