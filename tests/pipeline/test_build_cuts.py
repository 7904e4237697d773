"""`build --cuts`: many rigs, each of which can fail alone."""

import json
import os
import signal

import pytest

from bonesmith.pipeline import build_cuts
from bonesmith.pipeline.workers import Died, run_all
from support.cli import run_process
from support.specs import minimal


def write_cuts(folder, names, **changes):
    cuts = {"note": "Free text."}
    for name in names:
        minimal(folder / name).save()
        paths = {"rig": f"{name}/rig.json", "motion": f"{name}\\motion.json", "out": f"out/{name}"}
        cuts[name] = paths | changes.get(name, {})
    (folder / "cuts.json").write_text(json.dumps(cuts, indent=1))
    return folder / "cuts.json"


def test_one_failure_does_not_stop_the_rest(tmp_path):
    file = write_cuts(tmp_path, "abcd", a={"rig": "gone.json"}, c={"images": "out"})
    (tmp_path / "out").mkdir()
    outcome = run_process("build", "--cuts", file, "--pack", "--json")
    cuts = outcome.json["result"]["cuts"]
    assert outcome.code == 1
    assert [(cut["name"], [each["code"] for each in cut["findings"]]) for cut in cuts] == [
        ("a", ["PATH_MISSING"]),
        ("b", []),
        ("c", ["CE_IMAGE_MISSING"]),
        ("d", []),
    ]
    assert sorted(path.parent.name for path in tmp_path.glob("out/*/skeleton.png")) == ["b", "d"]


def test_a_cut_is_the_build_that_its_flags_would_give(cli, tmp_path):
    outcome = cli("build", "--cuts", write_cuts(tmp_path, "abc"), "--cut", "c", "--cut", "a")
    assert outcome.code == 0
    assert [line.split()[1] for line in outcome.out.splitlines()] == ["a:", "c:", "2"]
    assert cli("build", *minimal(tmp_path / "a").save(), "--out", tmp_path / "out/alone").code == 0
    assert not (tmp_path / "out/b").exists()
    for path in (tmp_path / "out/alone").iterdir():
        assert (tmp_path / "out/a" / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("change", "code", "pointer"),
    [
        ({"out": "./x/../out/A"}, "FIELD_VALUE", "/b/out"),
        ({"out": "a\0"}, "FIELD_VALUE", "/b/out"),
        ({"out": 3}, "FIELD_VALUE", "/b/out"),
        ({"image": "art"}, "FIELD_UNKNOWN", "/b/image"),
    ],
)
def test_a_faulty_file_builds_nothing(cli, tmp_path, change, code, pointer):
    outcome = cli("build", "--cuts", write_cuts(tmp_path, "ab", b=change), "--json")
    assert [(each["code"], each["pointer"]) for each in outcome.json["findings"]] == [(code, pointer)]
    assert outcome.json["findings"][0]["line"]
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("text", ["{}", "[]", "null", '{"a": 1}'])
def test_a_file_with_no_cuts_is_one_finding(cli, tmp_path, text):
    (tmp_path / "cuts.json").write_text(text)
    outcome = cli("build", "--cuts", tmp_path / "cuts.json", "--json")
    assert (outcome.code, len(outcome.codes)) == (1, 1)
    assert outcome.codes[0].startswith("FIELD_")


def test_an_unknown_cut_gets_the_nearest(cli, tmp_path):
    outcome = cli("build", "--cuts", write_cuts(tmp_path, ["hero"]), "--cut", "heor")
    assert outcome.code == 2
    assert '"hero"' in outcome.out


def test_a_worker_that_dies_loses_only_its_job():
    # Each worker is told to signal itself. The harmless ones return None.
    jobs = [signal.SIGKILL, signal.SIGCONT, signal.SIGKILL, signal.SIGKILL, signal.SIGCONT]
    assert dict(run_all(signal.raise_signal, jobs, 2)) == {
        0: Died(-9),
        1: None,
        2: Died(-9),
        3: Died(-9),
        4: None,
    }


def test_a_dead_worker_is_a_finding_of_its_cut(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(build_cuts, "run_all", lambda work, cuts, most: run_all(os._exit, [3], most))
    outcome = cli("build", "--cuts", write_cuts(tmp_path, "a"), "--json")
    assert (outcome.code, outcome.codes) == (1, ["WORKER_DIED"])
