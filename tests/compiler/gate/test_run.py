"""Profiles, statuses and waivers."""

import json

import pytest

from bonesmith.base.findings import Misuse
from bonesmith.compiler.gate.run import run_gate
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.export import parse_export
from support.exports import BODY, REMOVE, RING, verdict


def having(report, status):
    return [each.code[:3] for each in report.verdicts if each.status == status]


def test_what_each_profile_leaves_out(specimen):
    assert (
        " ".join(having(specimen.gate(), "PROF"))
        == "A11 A12 A13 A14 A15 A19 A21 A24 A25 A26 A27 A28 A29 A30 A39 A49 A53"
    )
    assert having(specimen.gate("rig-play"), "PROF") == ["A11", "A27"]
    assert verdict(specimen.gate(), "A11").detail == 'renderer rule, not in profile "spine"'


def test_an_unknown_profile_is_misuse(specimen):
    with pytest.raises(Misuse) as raised:
        specimen.gate("rigplay")
    assert raised.value.findings[0].fix == 'did you mean "rig-play"?'


def test_a_bare_export_skips_what_only_specs_declare(specimen):
    specimen.emits = None
    report = specimen.bare().gate("spine-html")
    assert " ".join(having(report, "SKIP")) == "A09 A13 A18 A21 A24 A25 A26 A28 A29 A30 A50 A51 A53"
    assert all(each.detail for each in report.verdicts if each.status == "SKIP")
    assert report.ok


def test_absent_invariants_skip_and_never_pass(specimen):
    edits = {
        "meta/invariants": {},
        "meta/cut": None,
        "meta/meshes": [],
        "meta/animations": {},
        "/animations": {},
    }
    report = specimen.edit(edits).gate("spine-html")
    assert " ".join(having(report, "SKIP")) == "A09 A13 A15 A21 A24 A25 A28 A29 A30 A50 A51 A53"
    assert "authored" in verdict(report, "A21").detail


def test_the_weight_policy_spares_authored_meshes(specimen):
    specimen.edit({f"{RING}/vertices": [0, 0, 1, 1, 2, 0, 1, 0.5]})
    assert "A20" in having(specimen.gate("rig-play"), "FAIL")
    assert specimen.edit({"meta/meshes/1": REMOVE}).gate("rig-play").ok
    assert having(specimen.bare().gate("rig-play"), "FAIL") == ["A20"]
    assert specimen.gate().ok


def test_a_muted_constraint_fails_a_spec_unless_waived_and_only_warns_bare(specimen):
    specimen.edit(
        {"/constraints/1/mix": 0, "meta/invariants/waive": [{"code": "A23", "target": "x", "why": "?"}]}
    )
    assert "invariants.waive" in specimen.gate().findings[0].fix
    for code in ("A23", "A23_PHYSICS_CONSTRAINT_EFFECTIVE"):
        waiver = {"code": code, "target": "sway", "why": "the game raises it"}
        report = specimen.edit({"meta/invariants/waive/0": waiver}).gate()
        assert (report.ok, having(report, "WAIVED")) == (True, ["A23"])
        assert report.findings[0].message.endswith("waived: the game raises it")
    report = specimen.bare().gate()
    assert (report.ok, having(report, "WARN"), report.findings[0].severity) == (True, ["A23"], "warn")


def test_a_waiver_lifts_no_fault_that_runtimes_cannot_play(specimen):
    waivers = [{"code": code, "target": "sway", "why": "please"} for code in ("A10", "A23")]
    report = specimen.edit({"/constraints/1/mass": 0, "meta/invariants/waive": waivers}).gate()
    assert having(report, "FAIL") == ["A10"]


@pytest.mark.parametrize(
    ("edits", "short"),
    [
        ({"/bones/5/length": 0}, "A23"),
        ({"/constraints/1/strength": 14000}, "A23"),
        ({"/slots/0/attachment": "bod"}, "A08"),
    ],
)
def test_what_only_warns_even_in_a_spec(specimen, edits, short):
    report = specimen.edit(edits).gate()
    assert (report.ok, having(report, "WARN")) == (True, [short])


def test_independent_faults_come_in_one_run(specimen):
    specimen.page("eye.png", size=(16, 16))
    edits = {
        "/bones/3/x": "1,5",
        "/slots/0/bone": "lowr",
        f"{BODY}/width": REMOVE,
        f"{RING}/uvs/0": 2,
        "/constraints/1/damping": 1,
    }
    report = specimen.edit(edits).gate()
    assert [each.code[:3] for each in report.findings] == ["A00", "A00", "A03", "A06", "A22", "A23"]
    assert verdict(report, "A10").status == "SKIP"


def test_an_unparsed_skeleton_passes_only_what_the_atlas_settles(specimen):
    export = parse_export('{"bones": [', "skeleton.json", parse_atlas(specimen.atlas, "a"), specimen.folder)
    report = run_gate(export, None)
    assert (having(report, "FAIL"), having(report, "PASS")) == (["A00"], ["A06", "A07", "A17"])


def test_an_old_export_names_both_versions_without_echoes(specimen):
    old = {"/skeleton/spine": "4.2.43", "/constraints": REMOVE, "/ik": [], "/animations/idle/ik/reach": [{}]}
    report = specimen.edit(old).gate()
    assert [each.code[:3] for each in report.findings] == ["A01", "A16"]
    assert all("bonesmith import" in each.fix for each in report.findings)
    assert verdict(report, "A00").status == "SKIP"


def test_a_limit_fails_the_gate_though_it_is_no_rule(specimen):
    report = specimen.edit({"/animations/idle/bones/goal/translate/1/time": 1e6}).gate()
    assert [each.code for each in report.findings] == ["LIMIT_EXCEEDED"]
    assert not report.ok


def test_the_output_folder_need_not_exist(specimen):
    atlas = parse_atlas(
        "".join(f"../../{line}" if ".png" in line else line for line in specimen.atlas.splitlines(True)), "a"
    )
    out = specimen.folder / "not" / "yet"
    report = run_gate(parse_export(json.dumps(specimen.skeleton), "s", atlas, out), None, "spine-html")
    assert (report.findings, verdict(report, "A06").status) == ([], "PASS")
    assert not out.parent.exists()


def test_progress_rises_through_the_rules(specimen):
    calls = []
    run_gate(specimen.export(), None, progress=lambda done, total: calls.append(done / total))
    assert calls == sorted(calls)
    assert calls[0] == 0
    assert 0.9 < calls[-1] < 1


def test_a_page_found_only_by_leniency_warns(specimen):
    specimen.atlas = specimen.atlas.replace("body.png", ".\\body.png")
    assert having(specimen.gate(), "WARN") == ["A17"]
