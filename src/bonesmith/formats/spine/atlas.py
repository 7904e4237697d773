"""Reading a Spine texture atlas, in the current layout and the one before 4.0."""

import re

from msgspec import Struct

from bonesmith.base.findings import Finding, Place
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE, A07_ATLAS_TEXT_SHAPE

ATLAS_SUFFIXES = (".atlas", ".atlas.txt")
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
# What the line after a region's name holds, in one layout or another.
_FIRST_FIELDS = ("bounds", "xy", "rotate", "index")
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
    text: str = ""

    def by_name(self) -> dict[str, Region]:
        """Where names repeat, the first region wins, as in runtimes."""
        return {region.name: region for region in reversed(self.regions)}


def parse_atlas(text: str, file: str) -> Atlas:
    reader = _Reader(Atlas(file, text=text))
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
        # Until the first blank line or page, runtimes skip every line that has a colon.
        self._in_header = True
        self._fields: set[str] = set()

    def read(self, line: str, following: str, at: Place) -> None:
        if not line.strip():
            self._after_blank, self._in_header = True, False
            return
        name = _field_name(line)
        starts_page = self._after_blank and name not in _PAGE_FIELDS and name not in _REGION_FIELDS
        # A page's path may hold a colon, but an entry of the optional header is followed by no page field.
        if starts_page and name is not None and _field_name(following) not in _PAGE_FIELDS:
            starts_page = False
        if starts_page and self.atlas.pages and _field_name(following) in _FIRST_FIELDS:
            starts_page = False
        if self._after_blank and not starts_page and self.atlas.pages:
            self._misshapen(
                "a blank line splits a page's block; runtimes start a new page here", at, "remove it"
            )
        if starts_page:
            if name is not None and self._in_header:
                message = (
                    f'page "{line.strip()}" has a colon in its name, so runtimes read it as a header entry'
                )
                self._misshapen(message, at, "give the page a relative path with no colon")
            self._start(Page(line.strip(), at.line or 0))
        elif name is None:
            self._region(line, at)
        elif self._is_name_with_colon(name, _field_name(following)):
            message = (
                f'region "{line.strip()}" has a colon in its name, so runtimes read it as a field and lose it'
            )
            self._misshapen(message, at, "rename it without the colon, here and in the skeleton")
            self._start(Region(line.strip(), len(self.atlas.pages) - 1, at.line or 0))
        elif self._current is not None:
            self._field(name, [value.strip() for value in line.partition(":")[2].split(",")], at)
        elif not self._in_header:
            self._misshapen("runtimes read this line as a page's name", at, "remove the blank line above it")
        self._after_blank = self._current is None

    def _is_name_with_colon(self, name: str, following: str | None) -> bool:
        """Whether a line that looks like a field of no known kind is followed by a new region's fields."""
        if self._current is None or name in _PAGE_FIELDS or name in _REGION_FIELDS or name in _FIRST_FIELDS:
            return False
        if following not in _FIRST_FIELDS:
            return False
        return isinstance(self._current, Page) or following in self._fields

    def _start(self, item: Page | Region) -> None:
        if isinstance(item, Page):
            self.atlas.pages.append(item)
        else:
            self.atlas.regions.append(item)
        self._current = item
        self._in_header = False
        self._fields = set()

    def _region(self, line: str, at: Place) -> None:
        if line != line.strip():
            message = f'region "{line.strip()}" has spaces around its name, which runtimes keep as part of it'
            self._misshapen(message, at, "remove the spaces")
        self._start(Region(line.strip(), len(self.atlas.pages) - 1, at.line or 0))

    def _field(self, name: str, values: list[str], at: Place) -> None:
        item = self._current
        assert item is not None
        if isinstance(item, Region) and name in ("format", "filter", "pma") and self._fields <= {"size"}:
            message = f'page "{item.name}" has no blank line before it, so runtimes read it as a region'
            self._misshapen(message, Place(at.file, line=item.line), "put a blank line above it")
            self.atlas.regions.pop()
            item = Page(item.name, item.line, item.width, item.height)
            self._start(item)
        is_page = isinstance(item, Page)
        if (name in self._fields and name in _REGION_FIELDS) or (is_page and name in ("bounds", "xy")):
            message = f'"{name}" here would overwrite what is known of "{item.name}"'
            fix = "put its region's name, with no colon, on the line above; or remove the repeat"
            self.atlas.findings.append(A00_ROUNDTRIP_PARSE.fail(message, at, fix=fix))
            return
        self._fields.add(name)
        if name == "size" or (not is_page and name in _REGION_FIELDS):
            self._numbers(name, values, at)
        elif is_page and name == "filter":
            if len(values) < 2 or not all(values[:2]):
                message = f'page "{item.name}" needs two filters, for shrinking and enlarging; runtimes throw'
                self._misshapen(message, at, 'write "filter: Linear, Linear"')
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
