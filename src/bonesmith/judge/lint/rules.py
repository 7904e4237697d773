"""The table of rules."""

from bonesmith.judge.lint.feet.rules import RULES as FEET
from bonesmith.judge.lint.meshes.rules import RULES as MESHES
from bonesmith.judge.lint.seams.rules import RULES as SEAMS
from bonesmith.judge.lint.timing.rules import RULES as TIMING

RULES = sorted([*SEAMS, *MESHES, *FEET, *TIMING], key=lambda rule: rule.code.name)
