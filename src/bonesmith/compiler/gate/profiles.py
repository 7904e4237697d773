"""Which rules a run is held to."""

from typing import Literal

from msgspec import Struct

Kind = Literal["validity", "renderer", "archetype"]


class Profile(Struct, frozen=True):
    """It runs every rule of its `kinds`, less those in `without`, which are short codes."""

    name: str
    purpose: str
    kinds: tuple[Kind, ...]
    without: tuple[str, ...] = ()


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
            ("A11", "A27"),
        ),
        Profile("spine-html", "every rule", _EVERY_KIND),
    )
}
