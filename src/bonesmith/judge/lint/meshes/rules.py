"""The rules about meshes."""

from bonesmith.judge.lint.rule import Rule

RULES: list[Rule] = []
