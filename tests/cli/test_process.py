"""The command as a process: signals, broken streams, odd locales and folders."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.cli import run_process
from support.needs import need_program
from support.pictures import slide, snapshot, square_rig

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and a shell")

COMMAND = [sys.executable, "-m", "bonesmith"]
ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def build(tmp_path):
    return square_rig(tmp_path / "rig", {"long": slide((0, 0), (20, 40))})


def in_shell(script, *arguments, **options):
    """Runs a shell script, in which "$@" is the command."""
    line = ["sh", "-c", script, "sh", *COMMAND, *map(str, arguments)]
    return subprocess.run(line, **{"stdout": subprocess.PIPE} | options, stderr=subprocess.PIPE, text=True)


def stopped_midway(build, out, stop):
    """The exit code and output of a long render that gets a signal once it has written a frame."""
    line = [*COMMAND, "render", build, "--out", out, "--fps", "1000", "--json"]

    def heed_signals():  # The tests themselves may run under nohup, or in the background.
        for each in (signal.SIGINT, signal.SIGHUP):
            signal.signal(each, signal.SIG_DFL)

    with subprocess.Popen(line, stdout=subprocess.PIPE, preexec_fn=heed_signals) as process:
        while not any(out.glob(".bonesmith-*/long/*.png")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        printed = process.communicate()[0]
    return process.returncode, printed


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stopped_run_says_so_and_leaves_the_old_output_alone(cli, build, tmp_path, name):
    out, stop = tmp_path / "out", signal.Signals[name]
    cli("render", build, "--out", out, "--fps", 0.1)
    before = snapshot(out)
    code, printed = stopped_midway(build, out, stop)
    assert (code, [each["code"] for each in json.loads(printed)["findings"]]) == (128 + stop, ["INTERRUPTED"])
    assert (snapshot(out), list(out.glob(".*"))) == (before, [])


def test_the_next_run_clears_up_after_one_killed_outright(cli, build, tmp_path):
    out = tmp_path / "out"
    cli("render", build, "--out", out, "--fps", 0.1)
    before = snapshot(out)
    stopped_midway(build, out, signal.SIGKILL)
    assert before.items() < snapshot(out).items()
    assert cli("render", build, "--out", out, "--fps", 0.1).code == 0
    assert (snapshot(out), list(out.glob(".*"))) == (before, [])


@pytest.mark.parametrize(("command", "code"), [("sample", 1), ("biuld", 2)])
def test_a_closed_pipe_is_silent(build, command, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = in_shell('"$@"', command, build, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["sample", "validate"])
def test_a_full_stdout_is_reported_on_stderr(build, command):
    done = in_shell('"$@" >/dev/full', command, build)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 2)
    assert "OUTPUT_UNWRITABLE: standard output" in done.stderr


def test_closed_streams_do_not_fail_the_command(build):
    assert in_shell('"$@" >&- 2>&-', "sample", build).returncode == 0


@pytest.mark.parametrize("kind", ["gif", "mp4"])
def test_running_out_of_room_is_unwritable_whoever_writes(build, tmp_path, kind):
    if kind == "mp4":
        need_program("ffmpeg")
    flags = ["--out", tmp_path / "out", "--format", kind, "--size", 64, "--json"]
    done = in_shell('ulimit -f 2; "$@"', "render", build, *flags)
    assert [each["code"] for each in json.loads(done.stdout)["findings"]] == ["OUTPUT_UNWRITABLE"]
    assert list(tmp_path.iterdir()) == [build]


def test_a_working_folder_that_is_gone_is_not_a_bug(build, tmp_path):
    done = in_shell('mkdir a; cd a; rmdir ../a; "$@"', "render", build, "--out", "x", "--json", cwd=tmp_path)
    assert [each["code"] for each in json.loads(done.stdout)["findings"]] == ["OUTPUT_UNWRITABLE"]


@pytest.mark.parametrize("arguments", [["待机"], ["sample", "build", "待机"]])
def test_a_wrong_argument_is_quoted_whatever_the_locale(arguments):
    outcome = run_process(*arguments, "--json", env=ASCII_ONLY)
    assert (outcome.code, outcome.err) == (2, "")
    assert "待机" in outcome.json["findings"][0]["message"]
