import os
import signal
import threading
import time
from pathlib import Path

import pytest

from bonesmith.base.findings import Misuse, Refused
from bonesmith.base.output import inside, safe_names, staged


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_text() for path in folder.rglob("*")
    }


def write(out, files, stale=()):
    with staged(out, lambda path: path.read_text().startswith("ours"), stale) as stage:
        for name, text in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text)


def test_it_replaces_and_removes_only_our_files(tmp_path):
    out = tmp_path / "new" / "out"
    write(out, {"a": "ours 1", "old": "ours", "notes": "theirs"})
    write(out, {"a": "ours 2"}, [out / "old", out / "notes"])
    assert contents(out) == {"a": "ours 2", "notes": "theirs"}


def test_someone_elses_file_stops_the_whole_write(tmp_path):
    write(tmp_path, {"a": "ours 1", "b": "theirs"})
    with pytest.raises(Refused, match="OUTPUT_NOT_OURS"):
        write(tmp_path, {"a": "ours 2", "b": "ours"})
    assert contents(tmp_path) == {"a": "ours 1", "b": "theirs"}


def test_a_failure_leaves_nothing_behind(tmp_path):
    with (
        pytest.raises(Refused, match=r"OUTPUT_UNWRITABLE.*No space"),
        staged(tmp_path / "out", bool) as stage,
    ):
        (stage / "a").write_text("half")
        raise OSError(28, "No space left on device")
    assert contents(tmp_path) == {}


def test_a_read_only_subfolder_stops_the_write_before_any_file_moves(tmp_path, monkeypatch):
    write(tmp_path, {"a/file": "ours 1", "b/file": "ours 1"})
    before = contents(tmp_path)
    monkeypatch.setattr(os, "access", lambda path, mode: path != tmp_path / "b")  # Modes do not bind root.
    with pytest.raises(Refused, match=r"OUTPUT_UNWRITABLE.*read-only"):
        write(tmp_path, {"a/file": "ours 2", "b/file": "ours 2"})
    assert contents(tmp_path) == before


def test_ctrl_c_among_the_renames_waits_for_them_though_another_thread_takes_it(tmp_path, monkeypatch):
    rename, finished = Path.replace, threading.Event()
    bystander = threading.Thread(target=finished.wait, daemon=True)
    bystander.start()

    def interrupted(file, target):
        signal.pthread_kill(bystander.ident, signal.SIGINT)
        time.sleep(0.02)
        return rename(file, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path, {"a": "ours", "b": "ours"})
    finally:
        signal.signal(signal.SIGINT, before)
        finished.set()
        bystander.join()
    assert contents(tmp_path) == {"a": "ours", "b": "ours"}


def test_only_abandoned_stages_are_swept(tmp_path):
    for name in (".bonesmith-7-0123abcd.tmp", ".bonesmith-notes.tmp"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").touch()
    (tmp_path / ".bonesmith-8-0123abcd.tmp").symlink_to(".bonesmith-notes.tmp")
    with staged(tmp_path, bool) as running:
        (running / "a").write_text("ours")
        write(tmp_path, {"b": "ours"})
    kept = {".bonesmith-8-0123abcd.tmp", ".bonesmith-notes.tmp", ".bonesmith-notes.tmp/file"}
    assert set(contents(tmp_path)) == {"a", "b", *kept}


def test_an_impossible_folder_is_a_finding(tmp_path):
    (tmp_path / "file").write_text("theirs")
    with pytest.raises(Misuse, match="not a folder"):
        write(tmp_path / "file", {"a": "ours"})
    for name in ("file/below", "x" * 999):
        with pytest.raises(Refused, match="OUTPUT_UNWRITABLE"):
            write(tmp_path / name, {"a": "ours"})
    assert contents(tmp_path) == {"file": "theirs"}


def test_safe_names_are_one_part_and_unique_ignoring_case():
    names = safe_names(["../up", "Walk", "walk", "WALK", "con", "..", "待机", "frames"], ["Frames"])
    assert list(names.values()) == ["_up", "Walk", "walk-2", "WALK-3", "_con", "_", "待机", "frames-2"]
    assert len(safe_names(["头" * 200])["头" * 200].encode()) <= 120


def test_a_listed_name_cannot_leave_its_folder(tmp_path):
    assert inside(tmp_path, "a/b") == tmp_path / "a" / "b"
    assert [inside(tmp_path, name) for name in ("../a", "/a", "a/../../b", "", "\0")] == [None] * 5
