import pytest

from support.pictures import pixels_of, square_rig


def test_text_says_what_to_open(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("render", square_rig(tmp_path / "rig"), "--out", "out", "--size", 108).out.splitlines() == [
        "Drew 26 frames of 108x41 px. Open:",
        "  out/sway/contact.png   13 frames, 1 s",
        "  out/leave/contact.png  13 frames, 1 s",
    ]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--fps 0", "--fps"),
        ("--fps nan", "--fps"),
        ("--size 0", "--size"),
        ("--size 20000 --format webp", "16383"),
        ("--lead-in -1", "--lead-in"),
        ("--supersample 9", "--supersample"),
        ("--threads 0", "--threads"),
        ("--background red", "RRGGBB"),
        ("--format jpeg", "gif"),
        ("--format mp4 --background transparent", "--background ffffff"),
        ("--like x --fps 3", "drop --fps"),
        ("--like x --tight", "drop --tight"),
        ("--animation swya", 'did you mean "sway"'),
        ("--skin gold", "skin"),
    ],
)
def test_a_wrong_flag_is_explained_and_writes_nothing(cli, tmp_path, flags, said):
    outcome = cli("render", square_rig(tmp_path / "rig"), "--out", tmp_path / "out", *flags.split())
    assert outcome.code == 2 and outcome.out.count("USAGE") == 1 and said in outcome.out
    assert not (tmp_path / "out").exists()


def test_too_many_pixels_are_refused(cli, tmp_path):
    outcome = cli(
        "render", square_rig(tmp_path / "rig", {}), "--out", tmp_path / "out", "--size", 30000, "--json"
    )
    assert outcome.codes == ["LIMIT_EXCEEDED"]


@pytest.mark.parametrize(
    ("blend", "background", "codes"),
    [
        ("additive", "transparent", ["RENDER_BLEND_NEEDS_BACKGROUND"]),
        ("additive", "#202020", []),
        ("normal", "transparent", []),
    ],
)
def test_blending_with_nothing_is_a_warning(cli, tmp_path, blend, background, codes):
    build = square_rig(tmp_path / "rig", {}, slot={"blend": blend})
    outcome = cli("render", build, "--out", tmp_path / "out", "--background", background, "--json")
    assert (outcome.code, outcome.codes) == (0, codes)
    corner = pixels_of(tmp_path / "out/setup/f0000.png")[0, 0].tolist()
    assert corner == ([0, 0, 0, 0] if background == "transparent" else [32, 32, 32, 255])


@pytest.mark.parametrize("kind", ["png", "gif", "webp", "sheet"])
def test_art_that_is_only_in_a_skin_is_pointed_to(cli, tmp_path, kind):
    skins = [{"name": "gold", "attachments": {"square": {"square": {"width": 20, "height": 20}}}}]
    command = ("render", square_rig(tmp_path / "rig", skins=skins), "--out", tmp_path / "out", "--size", 32)
    outcome = cli(*command, "--format", kind, "--json")
    assert outcome.codes == ["RENDER_NOTHING_DRAWN"] and '"gold"' in outcome.json["findings"][0]["fix"]
    assert cli(*command, "--format", kind, "--json", "--skin", "gold").codes == []
