"""The table of rules."""

from bonesmith.judge.lint import codes
from bonesmith.judge.lint.feet import treading
from bonesmith.judge.lint.meshes import folds, stretch
from bonesmith.judge.lint.rule import Rule
from bonesmith.judge.lint.seams import detached, opening
from bonesmith.judge.lint.timing import pops, snaps, springs

RULES = [
    Rule(codes.M01_PART_DETACHED, detached.look, at_setup=True),
    Rule(codes.M02_SEAM_OPENS, opening.look),
    Rule(codes.M03_MESH_FOLDS, folds.look),
    Rule(codes.M04_LOOP_POPS, pops.look),
    Rule(codes.M05_FOOT_SLIDES, treading.look_for_slides),
    Rule(codes.M06_WALKS_BACKWARD, treading.look_for_backward),
    Rule(codes.M07_TEXTURE_STRETCHES, stretch.look),
    Rule(codes.M08_JOINT_SNAPS, snaps.look),
    Rule(codes.M09_NEVER_SETTLES, springs.look),
]
