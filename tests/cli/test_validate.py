import json
import subprocess
import sys

import pytest

from bonesmith.formats.meta import digest
from support.cli import run_process
from support.exports import Specimen
from support.needs import each_shared, shared_data


def test_a_green_run_is_two_lines_and_verbose_lists_every_rule(cli, tmp_path):
    Specimen(tmp_path).write()
    outcome = cli("validate", tmp_path)
    assert outcome.code == 0
    assert outcome.out.splitlines()[1].startswith(
        'gate green under profile "spine": 33 PASS, 3 SKIP, 17 PROF'
    )
    lines = cli("validate", tmp_path, "-v").out.splitlines()
    assert "  PASS  A08_REGION_NAMES_MATCH_ATTACHMENTS" in lines
    assert '  PROF  A11_NO_CLIPPING_ATTACHMENTS: renderer rule, not in profile "spine"' in lines


def test_a_red_run_as_json(cli, tmp_path):
    skeleton = Specimen(tmp_path).edit({"/bones/1/parent": "rot"}).bare().write()
    outcome = cli("validate", skeleton, "--json", "--profile", "rig-play")
    (finding,), result = outcome.json["findings"], outcome.json["result"]
    assert (outcome.code, outcome.json["ok"]) == (1, False)
    assert '"rot"' in skeleton.read_text().splitlines()[finding["line"] - 1]
    assert list(result) == ["skeleton", "atlas", "meta", "profile", "counts", "rules"]
    assert (result["meta"], result["counts"]["FAIL"], result["rules"][0]["status"]) == (None, 1, "FAIL")


def test_findings_point_into_the_spec_until_the_build_is_edited(cli, tmp_path):
    specimen = Specimen(tmp_path).edit({"/slots/0/dark": "000000"})
    skeleton = specimen.write()
    (tmp_path / "rig.json").write_text('{"slots": [{},\n{"dark": "000000"}]}')
    files = {name: digest((tmp_path / name).read_bytes()) for name in ("skeleton.json", "skeleton.atlas")}
    sources = {"specs": ["rig.json"], "skeleton": {"/slots/0": [0, "/slots/1"]}}
    specimen.edit({"meta/files": files, "meta/sources": sources}).write()
    (finding,) = cli("validate", tmp_path, "--profile", "rig-play", "--json").json["findings"]
    assert (finding["file"][-8:], finding["pointer"], finding["line"]) == ("rig.json", "/slots/1/dark", 2)
    skeleton.write_text(json.dumps(specimen.skeleton))
    (finding,) = cli("validate", tmp_path, "--profile", "rig-play", "--json").json["findings"]
    assert finding["file"] == str(skeleton)


def test_a_damaged_meta_file_fails_and_the_rest_is_still_checked(cli, tmp_path):
    Specimen(tmp_path).edit({"meta/slots": 3, "/bones/1/transform": "normal"}).write()
    assert cli("validate", tmp_path, "--json").codes == ["FIELD_VALUE", "A02_NO_BONE_TRANSFORM_KEY"]


def test_a_spec_is_told_apart_from_a_skeleton(cli, tmp_path):
    Specimen(tmp_path).write()
    (tmp_path / "motion.json").write_text('{"spec": "rigc-motion/1", "physics": {}, "animations": {}}')
    (finding,) = cli("validate", tmp_path / "motion.json", "--json").json["findings"]
    assert "bonesmith build" in finding["fix"]


def test_it_needs_no_node_no_locale_and_no_heavy_imports(tmp_path):
    (tmp_path / "待机").mkdir()
    specimen = Specimen(tmp_path / "待机")
    specimen.page("头.png")
    specimen.atlas = specimen.atlas.replace("body.png", "头.png")
    specimen.write()
    bare_system = {"PATH": "", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outcome = run_process("validate", specimen.folder, env=bare_system)
    assert (outcome.code, "待机" in outcome.out) == (0, True)
    script = "import sys; from bonesmith.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "validate", specimen.folder]).split()
    assert not {b"numpy", b"PIL"} & set(loaded)


@pytest.mark.parametrize("name", each_shared("spine/4.3/*/*.json"))
def test_real_exports_pass(cli, name):
    outcome = cli("validate", shared_data(name), "--json")
    assert outcome.code == 0
    assert set(outcome.codes) <= {
        "A23_PHYSICS_CONSTRAINT_EFFECTIVE",
        "A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT",
    }
