"""Codes for problems that any command can meet."""

from bonesmith.base.findings import Code

USAGE = Code(
    "USAGE",
    "The command line or call is wrong: an unknown flag, a bad value, or an animation or skin that the "
    "rig lacks.",
)
PATH_MISSING = Code("PATH_MISSING", "A path that was given does not exist, or is the wrong kind of thing.")
FILE_UNREADABLE = Code("FILE_UNREADABLE", "The file exists but the system would not let us read it.")
TEXT_ENCODING = Code(
    "TEXT_ENCODING",
    "The file is not UTF-8, UTF-16 or UTF-32 text. Guessing a legacy code page would corrupt names.",
)
JSON_SYNTAX = Code(
    "JSON_SYNTAX",
    "The text is not JSON. Comments and trailing commas are accepted; NaN, Infinity and anything "
    "ambiguous are not.",
)
JSON_DUPLICATE_KEY = Code(
    "JSON_DUPLICATE_KEY",
    "An object repeats a key. Most parsers keep the last one and lose the rest silently.",
)
FIELD_UNKNOWN = Code(
    "FIELD_UNKNOWN", "The format has no such key. Ignoring it would let a misspelt field do nothing."
)
FIELD_MISSING = Code("FIELD_MISSING", "A required field is absent. No value is ever invented for it.")
FIELD_VALUE = Code("FIELD_VALUE", "A field holds the wrong type of value, or one outside its range.")
LINE_UNKNOWN = Code(
    "LINE_UNKNOWN", "A line of a text format is no statement that it has, or stands where it cannot."
)
FORMAT_NEWER = Code("FORMAT_NEWER", "The file was written in a later version of its format than we read.")
IMAGE_UNREADABLE = Code("IMAGE_UNREADABLE", "The file is not a whole PNG, JPEG or WebP image.")
LIMIT_EXCEEDED = Code(
    "LIMIT_EXCEEDED", "The input is past a stated limit, which is checked before memory is allocated for it."
)
OUTPUT_NOT_OURS = Code(
    "OUTPUT_NOT_OURS",
    "Writing the output would replace a file that bonesmith did not write, or that was edited.",
)
OUTPUT_UNWRITABLE = Code(
    "OUTPUT_UNWRITABLE",
    "The output could not be written, for lack of space or permission. The old one is kept.",
)
PORT_UNAVAILABLE = Code(
    "PORT_UNAVAILABLE", "A local page cannot be served, because its port is taken or not allowed."
)
OUT_OF_MEMORY = Code(
    "OUT_OF_MEMORY", "The input is within the limits, but the system would not give the memory for it."
)
INTERRUPTED = Code(
    "INTERRUPTED",
    "Ctrl-C or a kill stopped the command. Each output is either as it was or complete. The exit code is "
    "128 plus the signal's number.",
)
WORKER_DIED = Code(
    "WORKER_DIED",
    "The process that had one job of several ended without an answer, as when the system kills it for "
    "lack of memory. The other jobs still ran.",
)
INTERNAL_ERROR = Code(
    "INTERNAL_ERROR", "A bug in bonesmith. Set BONESMITH_DEBUG=1 to see the traceback, and report it."
)
