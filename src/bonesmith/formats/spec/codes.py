"""Codes for reading specs."""

from bonesmith.base.findings import Code

CE_WRONG_SPEC = Code(
    "CE_WRONG_SPEC",
    "The file is another kind of file: a motion spec given as the rig, or a Spine skeleton given as a spec.",
)
CE_NOT_SUPPORTED = Code(
    "CE_NOT_SUPPORTED",
    "The spec uses a real feature of Spine or of rigc that bonesmith does not compile. Leaving it out "
    "silently would change the rig.",
)
