"""What a picture shows, as data. Pixels count from the picture's top left corner, y down."""

from msgspec import Struct

from bonesmith.formats.viewport import Viewport

Pair = tuple[float, float]


class Mark(Struct, rename="camel", kw_only=True, omit_defaults=True):
    """One thing that was drawn. `label` is the text written for it, or None if it has none."""

    layer: str
    name: str
    colour: str
    world: list[Pair]
    pixels: list[Pair]
    label: str | None
    label_box: tuple[int, int, int, int] | None
    parent: str | None = None
    kind: str | None = None
    attachment: str | None = None
    triangles: int | None = None
    weights: dict[str, float] | None = None
    target: str | None = None
    chain: list[str] | None = None
    mix: float | None = None
    times: list[float] | None = None


class Legend(Struct, rename="camel", kw_only=True):
    """`viewport` covers the picture down to the key. `aliases` stand for names that it cannot write."""

    width: int
    height: int
    animation: str | None
    time: float
    skin: str | None
    layers: list[str]
    viewport: Viewport
    grid_step: float
    marks: list[Mark]
    aliases: dict[str, str]
    unlabelled: list[str]
