"""What converting between versions of Spine can report."""

from bonesmith.base.findings import Code

VERSION_PLAYS_DIFFERENTLY = Code(
    "VERSION_PLAYS_DIFFERENTLY",
    "The data carries over, but Spine 4.3 and the other version compute something different from it, and "
    "no field makes up for that. Look at the named object in motion.",
)
VERSION_DATA_IGNORED = Code(
    "VERSION_DATA_IGNORED",
    "An older file holds something that its own runtime skips: a key from another version, or a constraint "
    "whose `order` is never reached. It stays without effect, so that the rig plays as it did.",
)
VERSION_CANNOT_SAY = Code(
    "VERSION_CANNOT_SAY",
    "`build --target 4.2` met a feature that came with Spine 4.3. A 4.2 runtime would drop or misread it.",
)
