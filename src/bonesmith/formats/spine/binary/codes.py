"""What can go wrong in reading or writing a binary skeleton."""

from bonesmith.base.findings import Code

BINARY_CORRUPT = Code(
    "BINARY_CORRUPT",
    "A `.skel` file is cut short or damaged. The format has no landmarks to resume from, so only the first "
    "fault is reported, with its byte offset and what was being read.",
)
BINARY_VERSION = Code(
    "BINARY_VERSION",
    "The binary layout changes with every Spine version. Those of 4.2 and 4.3 are read.",
)
BINARY_CANNOT_HOLD = Code(
    "BINARY_CANNOT_HOLD",
    "The skeleton says something that Spine's JSON can hold and its binary format cannot. Writing the "
    "nearest thing would change how it plays.",
)
