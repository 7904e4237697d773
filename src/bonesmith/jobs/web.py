"""Writing a page that plays a rig."""

import shlex
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.jobs.arguments import FilePath, optional_path
from bonesmith.jobs.report import Report, job
from bonesmith.play.web.write import write_web


@job
def web(
    build: FilePath,
    out: FilePath,
    *,
    animation: str | None = None,
    skin: str | None = None,
    title: str | None = None,
    atlas: FilePath | None = None,
    force: bool = False,
) -> Report:
    """Writes one page that opens from disk if `out` ends in .html, and otherwise a folder for a site."""
    out = Path(out)
    written, findings = write_web(
        Path(build), out, atlas=optional_path(atlas), animation=animation, skin=skin, title=title, force=force
    )
    text = f"Wrote {shown(out)} ({written.size / 1000:,.0f} kB). "
    if written.model:
        text += f"Serve it: python -m http.server --bind 127.0.0.1 --directory {shlex.quote(shown(out))}"
    else:
        text += "Open it in a browser."
    return Report(findings, written, [text])
