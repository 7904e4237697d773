"""The rules about seams."""

from bonesmith.judge.lint.rule import Rule

RULES: list[Rule] = []
