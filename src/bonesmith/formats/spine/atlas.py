"""Reading a Spine texture atlas, in the current layout and the one before 4.0."""

import re

from msgspec import Struct

from bonesmith.base.findings import Finding, Place
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE, A07_ATLAS_TEXT_SHAPE

_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:\.0*)?")
_REGION_FIELDS = {
    "bounds": ("x", "y", "width", "height"),
    "xy": ("x", "y"),
    "size": ("width", "height"),
    "offsets": ("offset_x", "offset_y", "original_width", "original_height"),
    "offset": ("offset_x", "offset_y"),
    "orig": ("original_width", "original_height"),
}
_PAGE_FIELDS = {"size", "format", "filter", "repeat", "pma", "scale"}
_ROTATIONS = {"false": 0, "true": 90, "0": 0, "90": 90, "180": 180, "270": 270}


class Page(Struct):
    """`width` and `height` are as declared, and 0 if they are not. `name` is relative to the atlas."""

    name: str
    line: int
    width: int = 0
    height: int = 0
    pma: bool = False


class Region(Struct):
    """A packed image, in page pixels with y down.

    `width` and `height` are those of the trimmed image before it was turned counter-clockwise by
    `degrees`. The offsets are the margins trimmed from the original's left and bottom.
    """

    name: str
    page: int
    line: int
    x: int = 0
    y: int = 0
    width: int = 0
    height: int = 0
    offset_x: int = 0
    offset_y: int = 0
    original_width: int = 0
    original_height: int = 0
    degrees: int = 0

    @property
    def packed_size(self) -> tuple[int, int]:
        """The width and height that it takes on its page."""
        return (self.height, self.width) if self.degrees in (90, 270) else (self.width, self.height)


class Atlas(Struct):
    """`findings` are the faults in its text; the rest is what the text most plausibly means."""

    file: str
    pages: list[Page] = []
    regions: list[Region] = []
    findings: list[Finding] = []

    def by_name(self) -> dict[str, Region]:
        """Where names repeat, the first region wins, as in runtimes."""
        return {region.name: region for region in reversed(self.regions)}


def parse_atlas(text: str, file: str) -> Atlas:
    reader = _Reader(Atlas(file))
    lines = text.split("\n")
    for index, line in enumerate(lines):
        reader.read(line, lines[index + 1] if index + 1 < len(lines) else "", Place(file, line=index + 1))
    for region in reader.atlas.regions:
        if not region.original_width and not region.original_height:
            region.original_width, region.original_height = region.width, region.height
    return reader.atlas


def _field_name(line: str) -> str | None:
    return line.partition(":")[0].strip() if ":" in line else None


class _Reader:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._current: Page | Region | None = None
        self._after_blank = True
        self._fields: set[str] = set()

    def read(self, line: str, following: str, at: Place) -> None:
        if not line.strip():
            self._after_blank = True
            return
        name = _field_name(line)
        starts_page = self._after_blank and name not in _PAGE_FIELDS and name not in _REGION_FIELDS
        # A page's path may hold a colon, but an entry of the optional header is followed by no page field.
        if starts_page and name is not None and _field_name(following) not in _PAGE_FIELDS:
            starts_page = False
        if starts_page and self.atlas.pages and _field_name(following) in ("bounds", "xy", "rotate"):
            starts_page = False
        if self._after_blank and not starts_page and self.atlas.pages:
            self._misshapen(
                "a blank line splits a page's block; runtimes start a new page here", at, "remove it"
            )
        if starts_page:
            self._start(Page(line.strip(), at.line or 0))
        elif name is None:
            self._region(line, at)
        elif self._current is not None:
            self._field(name, [value.strip() for value in line.partition(":")[2].split(",")], at)
        self._after_blank = self._current is None

    def _start(self, item: Page | Region) -> None:
        if isinstance(item, Page):
            self.atlas.pages.append(item)
        else:
            self.atlas.regions.append(item)
        self._current = item
        self._fields = set()

    def _region(self, line: str, at: Place) -> None:
        if line != line.strip():
            message = f'region "{line.strip()}" has spaces around its name, which runtimes keep as part of it'
            self._misshapen(message, at, "remove the spaces")
        self._start(Region(line.strip(), len(self.atlas.pages) - 1, at.line or 0))

    def _field(self, name: str, values: list[str], at: Place) -> None:
        item = self._current
        assert item is not None
        is_page = isinstance(item, Page)
        if (name in self._fields and name in _REGION_FIELDS) or (is_page and name in ("bounds", "xy")):
            message = f'"{name}" here overwrites "{item.name}": a line above it was not read as a region name'
            fix = "a region's name cannot hold a colon; rename it here and in the skeleton"
            self.atlas.findings.append(A00_ROUNDTRIP_PARSE.fail(message, at, fix=fix))
            return
        self._fields.add(name)
        if name == "size" or (not is_page and name in _REGION_FIELDS):
            self._numbers(name, values, at)
        elif isinstance(item, Page) and name == "pma":
            if values[0] not in ("true", "false"):
                self._bad_value(name, values, "true or false", at)
            item.pma = values[0] == "true"
        elif isinstance(item, Region) and name == "rotate":
            if values[0] not in _ROTATIONS:
                self._bad_value(name, values, "true, false, 0, 90, 180 or 270", at)
            item.degrees = _ROTATIONS.get(values[0], 0)

    def _numbers(self, name: str, values: list[str], at: Place) -> None:
        fields = _REGION_FIELDS[name]
        numbers = [int(match.group(1)) for value in values if (match := _WHOLE_NUMBER.fullmatch(value))]
        if len(numbers) != len(values) or len(numbers) != len(fields):
            self._bad_value(name, values, f"{len(fields)} whole numbers separated by commas", at)
            return
        for field, number in zip(fields, numbers, strict=True):
            if number < 0 and field.endswith(("width", "height")):
                self._bad_value(name, values, "sizes that are not negative", at)
                return
            setattr(self._current, field, number)

    def _bad_value(self, name: str, values: list[str], required: str, at: Place) -> None:
        found = ", ".join(values)[:60]
        message = f'"{name}" must be {required}, not "{found}"'
        self.atlas.findings.append(
            A00_ROUNDTRIP_PARSE.fail(message, at, found=found, required=required, fix=f"write {required}")
        )

    def _misshapen(self, message: str, at: Place, fix: str) -> None:
        self.atlas.findings.append(A07_ATLAS_TEXT_SHAPE.fail(message, at, fix=fix))
