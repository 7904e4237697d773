"""The choices that packing and copying offer. A plain build imports only this module of the package."""

from msgspec import Struct

COPIES_FOLDER = "images"
SMALLEST_PAGE = 16
LARGEST_PAGE = 16_384
MOST_PADDING = 256


class Packing(Struct, frozen=True):
    """In pixels: `page_size` is the longest side of a page, and `padding` the gap between two regions."""

    page_size: int = 2048
    padding: int = 2
    power_of_two: bool = False
    pma: bool = False
