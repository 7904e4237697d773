"""A part: the art that becomes one slot."""

from msgspec import Struct

from bonesmith.author.parts.config import Material
from bonesmith.author.parts.naming import Role
from bonesmith.formats.layers.layer import Fate, Layer


class Part(Struct, eq=False):
    """`sources` are the paths of the layers that it was made from. `hint` is the side that their names give.

    `is_stated` says that the role came from a name or the config, rather than from geometry.
    `root` is where the config says that it is tied on, in source pixels.
    """

    name: str
    role: Role | None
    art: Layer
    sources: list[str]
    hint: str | None = None
    is_stated: bool = True
    material: Material | None = None
    root: complex | None = None


class Assembly(Struct):
    """`parts` run back to front. `error` is the mean difference of their stack from the source, of 255."""

    width: int
    height: int
    parts: list[Part]
    fates: list[Fate]
    error: float = 0.0
