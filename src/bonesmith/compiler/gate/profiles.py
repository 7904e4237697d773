"""Which rules a run is held to."""

from typing import Literal

from msgspec import Struct

Kind = Literal["validity", "renderer", "archetype"]


class Profile(Struct, frozen=True):
    """It runs every rule of its `kinds`, less those in `without`, which are short codes.

    Three validity rules have stricter clauses for simple renderers. `plain_geometry` turns on
    straight alpha and no rotation (A06) and weighted meshes (A20). `one_part_a_page` turns on regions
    that cover their page (A06) and share their attachment's name (A08).
    """

    name: str
    purpose: str
    kinds: tuple[Kind, ...]
    without: tuple[str, ...] = ()
    plain_geometry: bool = False
    one_part_a_page: bool = False


_EVERY_KIND: tuple[Kind, ...] = ("validity", "renderer", "archetype")
DEFAULT_PROFILE = "spine"
PROFILES = {
    profile.name: profile
    for profile in (
        Profile("spine", "valid Spine 4.3 that any runtime plays", ("validity",)),
        Profile(
            "rig-play",
            "also a simple renderer's limits and the rig's invariants",
            _EVERY_KIND,
            without=("A11", "A27"),
            plain_geometry=True,
        ),
        Profile("spine-html", "every rule", _EVERY_KIND, plain_geometry=True, one_part_a_page=True),
    )
}


def short_code(code: str) -> str:
    """The number of an assertion, such as "A20"."""
    return code.partition("_")[0]
