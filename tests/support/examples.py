"""Running the fenced examples of a Markdown page, in order, as its reader would."""

import json
import re
import shlex
from pathlib import Path

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_HEADER = re.compile(r"// (add to )?(\S+)\n")


def run_examples(text, cli, monkeypatch):
    """Runs them in the working folder. No command may fail or warn, and no fence is passed over."""
    blocks = FENCE.findall(text)
    assert 0 < 2 * len(blocks) == text.count("```")
    for language, body in blocks:
        if language == "sh":
            for line in body.splitlines():
                _run(line, cli, monkeypatch)
        elif language == "console":
            run_transcript(body, cli)
        elif language == "diff":
            _patch(body)
        elif language == "json":
            _write(body)
        else:
            assert language == "python"
            exec(body, {})


def run_transcript(body, cli):
    """Each `$ bonesmith` line must print the lines under it, in which `...` stands for any words."""
    for step in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        printed = cli(*shlex.split(command)[1:]).out
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert re.search(f"^{pattern}$", printed, re.MULTILINE), f"{line}\nis not in:\n{printed}"


def _patch(body):
    header, old, new = body.splitlines()
    path = Path(header.removeprefix("--- "))
    text = path.read_text("utf-8")
    assert text.count(old[1:]) == 1
    path.write_text(text.replace(old[1:], new[1:]), "utf-8")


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
