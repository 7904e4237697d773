"""Codes for `exam`."""

from bonesmith.base.findings import Code

EXAM_NOT_A_TASK = Code(
    "EXAM_NOT_A_TASK", "`exam grade` takes a folder that `exam start` wrote, or one of the tasks in it."
)
EXAM_NOT_HANDED_IN = Code(
    "EXAM_NOT_HANDED_IN",
    "A task is graded from the `rig.json` and `motion.json` in its folder, never from a build, and by the "
    "animations that its brief names.",
)
EXAM_LINE_MISSED = Code(
    "EXAM_LINE_MISSED", "A measured value is outside the bar that the task's brief states."
)
