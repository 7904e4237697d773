"""Codes for a person's review of a build."""

from bonesmith.base.findings import Code

REVIEW_FEEDBACK_DAMAGED = Code(
    "REVIEW_FEEDBACK_DAMAGED",
    "The file of a review's comments cannot be read. It holds a person's words, so it is never overwritten: "
    "nothing more is saved until it is repaired or moved away.",
)
REVIEW_NOT_STARTED = Code(
    "REVIEW_NOT_STARTED",
    "No comment or verdict has been saved for this build, so the export is empty and its status is pending.",
)
