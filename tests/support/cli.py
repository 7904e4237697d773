"""Running the command line from tests."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def codes(self):
        """The code of each finding of a `--json` run."""
        return [finding["code"] for finding in self.json["findings"]]


def run_process(*arguments, cwd=None, env=None):
    """In a process of its own, for what depends on the locale, the folder or what is imported."""
    done = subprocess.run(
        [sys.executable, "-m", "bonesmith", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | (env or {}),
    )
    return Outcome(done.returncode, done.stdout, done.stderr)
