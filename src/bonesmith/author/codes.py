"""Codes that the authoring tools share."""

from bonesmith.base.findings import Code

BONES_UNMAPPED = Code(
    "BONES_UNMAPPED",
    "The motion needs standard bones, such as `hip` or `thigh_l`, that the rig lacks under any name we know.",
)
