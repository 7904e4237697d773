import json

from support.needs import shared_data
from support.oracle import ask, assert_close
from support.random_skeleton import write_random_skeleton


def test_the_oracle_accepts_what_it_prints(cli, tmp_path):
    skeleton = shared_data("spine/4.3/goblins/goblins-pro.json")
    outcome = cli("sample", skeleton, "--animation", "walk", "--skin", "goblin")
    (tmp_path / "sample.json").write_text(outcome.out)
    assert_close(ask("against", skeleton, tmp_path / "sample.json"))
    assert list(outcome.json) == ["animation", "skin", "fps", "frames"]


def test_json_wraps_the_same_object(cli, tmp_path):
    write_random_skeleton(tmp_path, 1)
    bare = cli("sample", tmp_path).json
    assert cli("sample", tmp_path, "--json").json == {"ok": True, "findings": [], "result": bare}
    assert (bare["animation"], len(bare["frames"])) == (None, 1)


def test_played_lets_a_spring_move_after_its_reset_key(cli):
    def heights(*flags):
        frames = cli("sample", shared_data("spine/4.3/cloud-pot"), "--animation", "rain", *flags).json[
            "frames"
        ]
        return [frame["bones"]["rain-white"][5] for frame in frames]

    assert min(heights("--played")) < min(heights()) - 100


def test_a_refusal_is_all_that_is_printed(cli, tmp_path):
    skeleton = write_random_skeleton(tmp_path, 1)
    outcome = cli("sample", tmp_path, "--animation", "three", "--json")
    assert (outcome.code, outcome.codes) == (2, ["USAGE"])
    skeleton.write_text(json.dumps({"skeleton": {"spine": "4.3"}, "bones": [{"name": "a", "parent": "b"}]}))
    outcome = cli("sample", tmp_path, "--json")
    assert (outcome.code, outcome.codes) == (1, ["A00_ROUNDTRIP_PARSE"])
