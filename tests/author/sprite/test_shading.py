import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bonesmith.author.sprite.loading import SAMPLES, load_sprite
from bonesmith.author.sprite.materials import BASE, GLINT, LIGHT, LINE, MATERIALS, SHADOW, declared
from bonesmith.author.sprite.recolouring import swatch
from bonesmith.author.sprite.shading import defaulted, shade
from bonesmith.author.sprite.tones import tone_map
from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.palette import DEFAULT_PALETTE, luma
from bonesmith.formats.sprites.sil_file import parse_sil
from bonesmith.formats.sprites.spr_file import parse_spr
from support.needs import REPOSITORY

BLOCK = "############\n" * 12


def shaded(text, **project):
    return shade(parse_sil(text, "a.sil"), **project)


def tones(sprite, material="navy"):
    """Each pixel's place in the ramp; -1 where it has another colour or none."""
    ramp = MATERIALS[material].ramp
    table = np.full(256, -1)
    table[: len(sprite.palette)] = [ramp.index(each) if each in ramp else -1 for each in sprite.palette]
    return table[sprite.pixels]


@pytest.mark.parametrize(
    "material", [*MATERIALS.values(), declared("own", [(90, 130, 60)])], ids=lambda m: m.name
)
def test_ramps_are_brightest_first(material):
    values = [luma(colour) for colour in material.ramp]
    assert len(values) == 5
    assert values == sorted(set(values), reverse=True)


def test_the_top_and_the_lit_edge_are_bright_and_the_others_occluded():
    tone = tones(shaded("zone # navy\noutline 0\n" + BLOCK))
    assert (tone[0, 4], tone[4, 0], tone[6, 6], tone[-1, 4], tone[4, -1]) == (
        LIGHT,
        LIGHT,
        BASE,
        SHADOW,
        SHADOW,
    )


def test_a_flat_zone_has_only_a_rim_and_occlusion():
    tone = tones(shaded("zone # navy flat=1\noutline 0\n" + BLOCK))
    assert (tone[1:-1, 1:-1] == BASE).all()
    assert (tone[0] == LIGHT).all()
    assert (tone[-1, 1:] == SHADOW).all()


def test_light_from_the_right_is_the_mirror_image():
    left, right = (shaded(f"light {side}\n" + BLOCK).rgba() for side in (-1, 1))
    assert (left == right[:, ::-1]).all()
    assert (left != right).any()


@pytest.mark.parametrize("size", [12, 20, 48])
def test_a_ball_is_one_cluster_of_each_tone(size):
    from scipy.ndimage import label

    tone = tones(swatch(MATERIALS["gold"], size), "gold")
    assert [label(tone == each, np.ones((3, 3)))[1] for each in range(5)] == [1] * 5
    centres = [np.argwhere(tone == each).mean() for each in (GLINT, LIGHT, BASE, SHADOW)]
    assert centres == sorted(centres)


def test_an_outline_never_swallows_a_narrow_sprite():
    assert (tones(shaded("zone # navy\n" + BLOCK))[[0, -1]] == LINE).all()
    assert LINE not in tones(shaded("zone # navy\n" + "###\n" * 12))
    assert LINE in tones(shaded("zone # navy\noutline 1\n" + "###\n" * 12))
    assert LINE not in tones(shaded("zone # navy\n" + ".....##\n" * 4 + BLOCK))[:3]


def test_an_edge_parts_a_limb_from_the_body_but_for_its_top():
    art = "############\n" * 2 + "###AAAAA####\n" * 6 + "############\n" * 2
    tone = tones(shaded("zone A navy edge=1\n" + art))
    assert (tone[4, 3], tone[4, 7], tone[7, 5]) == (LINE,) * 3
    assert tone[2, 5] != LINE


def test_the_body_is_outlined_against_a_limb_behind_it_as_if_that_were_not_there():
    body = tones(shaded("zone # navy\n" + "########\n" * 8))
    art = "########\n" * 2 + "########FFF\n" * 4 + "########\n" * 2
    behind, beside = (tones(shaded(f"zone # navy\nzone F navy edge={edge}\n" + art)) for edge in (-1, 0))
    assert np.array_equal(behind[:, :8], body)
    assert beside[3, 7] != LINE and behind[3, 8] != LINE


def test_dim_darkens_by_a_tone():
    near, far = (tones(shaded(f"zone # navy dim={dim}\noutline 0\n" + BLOCK)) for dim in (0, 1))
    assert (far == np.minimum(near + 1, SHADOW)).all()


def test_an_unclaimed_digit_passes_through_and_disturbs_nothing():
    rows = BLOCK.split()
    rows[5] = "####0##b####"
    sprite, plain = shaded("colour b 010203\n" + "\n".join(rows)), shaded(BLOCK)
    assert (sprite.pixels[5, 4], sprite.pixels[5, 7]) == (0, 11)
    assert (sprite.palette[0], sprite.palette[11]) == (DEFAULT_PALETTE[0], (1, 2, 3))
    assert np.argwhere((sprite.rgba() != plain.rgba()).any(2)).tolist() == [[5, 4], [5, 7]]


def test_a_zone_may_claim_a_digit():
    assert (shaded("zone b steel\n" + BLOCK.replace("#", "b")).rgba() == shaded(BLOCK).rgba()).all()


def test_the_file_wins_over_the_project():
    project = {"zones": {"#": "red"}, "light": 1}
    assert (shaded(BLOCK, **project).rgba() == shaded("zone # red\nlight 1\n" + BLOCK).rgba()).all()
    assert (shaded("zone # steel\nlight -1\n" + BLOCK, **project).rgba() == shaded(BLOCK).rgba()).all()


def test_a_declared_ramp_gives_only_its_colours():
    sprite = shaded("ramp Moss #8fb060, 5a8048, 34503a\nzone # Moss\n" + BLOCK)
    assert sprite.palette == ((143, 176, 96), (90, 128, 72), (52, 80, 58))


@pytest.mark.parametrize(("count", "codes"), [(6, []), (12, ["SPRITE_MERGED"])])
def test_merged_colours_are_noted(cli, tmp_path, count, codes):
    zones = dict(zip("ABCDEFGHIJKL"[:count], MATERIALS, strict=False))
    art = ("".join(zone * 8 + "." for zone in zones) + "\n") * 8
    (tmp_path / "a.sil").write_text("".join(f"zone {zone} {name}\n" for zone, name in zones.items()) + art)
    outcome = cli("sprite", "shade", tmp_path / "a.sil", "--json")
    assert (outcome.code, outcome.codes) == (0, codes)
    assert all(each["found"] > 32 for each in outcome.json["findings"])


def test_too_many_colours_merge_into_near_ones():
    zones = dict(zip("ABCDEFGHIJKL", MATERIALS, strict=False))
    art = ("".join(zone * 8 + "." for zone in zones) + "\n") * 8
    sprite = shaded("".join(f"zone {zone} {name}\n" for zone, name in zones.items()) + art)
    assert len(sprite.palette) == 32
    for at, name in enumerate(zones.values()):
        alone = shaded(f"zone # {name}\n" + "########\n" * 8).rgba().astype(int)
        assert np.abs(sprite.rgba()[:, 9 * at : 9 * at + 8] - alone).mean() < 12


@given(st.lists(st.text("..##%@0v", min_size=1, max_size=9), max_size=9), st.booleans())
def test_the_silhouette_never_changes(rows, outline):
    drawing = parse_sil("\n".join([f"outline {outline:d}", "#", *rows]), "a.sil")
    sprite = shade(drawing)
    assert sprite.opaque.tolist() == [[letter != "." for letter in row] for row in drawing.rows]
    assert sprite.pixels[sprite.opaque].max() < len(sprite.palette) <= 32


def test_an_unknown_material_is_refused_with_its_line():
    with pytest.raises(Refused) as refusal:
        shaded("name a\nzone # navi\n##")
    (finding,) = refusal.value.findings
    assert (finding.code, finding.line) == ("SPRITE_MATERIAL", 2)
    assert '"navy"' in finding.fix


def test_a_huge_drawing_is_refused():
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        shaded("#" * 2000 + "\n#" * 2000)


def test_a_zone_without_a_material_is_warned_of():
    drawing = parse_sil("zone # navy\n##\n%%", "a.sil")
    assert [(each.code, each.line) for each in defaulted(drawing)] == [("SPRITE_ZONE_DEFAULT", 3)]
    assert defaulted(drawing, {"%": "skin"}) == []


def test_the_tone_map_spans_the_colours_that_are_used():
    assert tone_map(parse_spr("palette 000000 101010 202020 ffffff\n.012\nend", "a.spr")) == [".@+:"]


def test_the_samples_are_pinned():
    """Recipes store checksums of shaded sprites, so a change here makes every one of them stale."""
    pinned = {"drone": "5af974500b8cbcc0", "ranger": "58755337e3ea9b0c"}
    assert {path.stem: load_sprite(path).checksum() for path in SAMPLES.glob("*.sil")} == pinned


@pytest.mark.parametrize("name", ["ranger.sil", "ranger.rig"])
def test_the_example_is_the_sample(name):
    assert (REPOSITORY / "examples/sprite/assets" / name).read_bytes() == (SAMPLES / name).read_bytes()
