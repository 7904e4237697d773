"""Running the fenced examples of a Markdown page, in order, as its reader would."""

import json
import re
import shlex
from pathlib import Path

_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_HEADER = re.compile(r"// (add to )?(\S+)\n")


def run_examples(text, cli, monkeypatch):
    """Runs them in the working folder. No command may fail or warn, and no fence is passed over."""
    blocks = _FENCE.findall(text)
    assert 0 < 2 * len(blocks) == text.count("```")
    for language, body in blocks:
        if language == "sh":
            for line in body.splitlines():
                _run(line, cli, monkeypatch)
        elif language == "json":
            _write(body)
        else:
            assert language == "python"
            exec(body, {})


def _run(line, cli, monkeypatch):
    program, *arguments = shlex.split(line)
    if program == "cd":
        monkeypatch.chdir(*arguments)
        return
    assert program == "bonesmith"
    outcome = cli(*arguments, "--json")
    faults = [each for each in outcome.json["findings"] if each["severity"] != "note"]
    assert (outcome.code, faults) == (0, []), line


def _write(body):
    header = _HEADER.match(body)
    path, value = Path(header[2]), json.loads(body[header.end() :])
    path.write_text(json.dumps(_merged(json.loads(path.read_bytes()), value)) if header[1] else body, "utf-8")


def _merged(old, new):
    if isinstance(old, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return old + new if isinstance(old, list) else new
