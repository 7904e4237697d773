"""Moving findings about a skeleton or its atlas to the specs, by the meta file's source map."""

from collections.abc import Iterable
from typing import Any

import msgspec

from bonesmith.base.findings import Finding
from bonesmith.formats.meta import Origin, SourceMap
from bonesmith.formats.spine.atlas import Atlas


def traced(
    findings: Iterable[Finding],
    sources: SourceMap,
    specs: list[str],
    skeleton: str,
    atlas: Atlas,
    data: Any = None,
) -> list[Finding]:
    """The findings, with those in the file `skeleton` or in the atlas moved to the author's specs.

    `specs` is how findings name the files of `sources.specs`. A moved finding has no line until
    `JsonFile.with_lines` gives it one. A finding with no origin stays where it is. With `data`, the
    skeleton's JSON, one inside a weighted run moves to its own vertex.
    """
    by_line = _origins_by_line(sources, atlas)
    moved = []
    for finding in findings:
        origin = None
        if finding.file == skeleton and finding.pointer is not None:
            origin = sources.origin(finding.pointer, data)
        elif finding.file == atlas.file and finding.line is not None:
            line = finding.line
            while line > 0 and line not in by_line:
                line -= 1
            origin = by_line.get(line)
        if origin is not None and origin.spec < len(specs):
            finding = msgspec.structs.replace(
                finding, file=specs[origin.spec], pointer=origin.pointer, line=None
            )
        moved.append(finding)
    return moved


def _origins_by_line(sources: SourceMap, atlas: Atlas) -> dict[int, Origin | None]:
    """Keyed by the first line of each page and region. A page takes the origin of its first region."""
    origins: dict[int, Origin | None] = {page.line: None for page in atlas.pages}
    for region in reversed(atlas.regions):
        origins[region.line] = origins[atlas.pages[region.page].line] = sources.regions.get(region.name)
    return origins
