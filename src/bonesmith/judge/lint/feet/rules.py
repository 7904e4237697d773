"""The rules about feet."""

from bonesmith.judge.lint.rule import Rule

RULES: list[Rule] = []
