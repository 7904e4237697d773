"""Codes for what a game's own rules can get wrong."""

from bonesmith.base.findings import Code

STATE_NOT_INTEGER = Code(
    "STATE_NOT_INTEGER",
    "A game put a float, or another value that a checksum cannot hold, into the world. Floats may differ "
    "between machines, and a replay would then diverge.",
)
