"""The rules about timing."""

from bonesmith.judge.lint.rule import Rule

RULES: list[Rule] = []
