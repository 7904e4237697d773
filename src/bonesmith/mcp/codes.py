"""Codes of the MCP server."""

from bonesmith.base.findings import Code

OUTSIDE_FOLDER = Code(
    "OUTSIDE_FOLDER",
    "The MCP server reads and writes only under the folder that it was started for. An argument, a path "
    "inside a file, or a symbolic link leads out of it.",
)
EDIT_UNMATCHED = Code(
    "EDIT_UNMATCHED", "The text that the MCP tool `write` is to replace must be in the file exactly once."
)
