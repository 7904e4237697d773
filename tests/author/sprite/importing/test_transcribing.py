import io
import re

import numpy as np
import pytest
from PIL import Image

from bonesmith.author.sprite.coverage import coverage
from bonesmith.author.sprite.drafting import draft_rig
from bonesmith.author.sprite.importing.transcribing import import_picture, transcribe
from bonesmith.author.sprite.loading import load_sprite
from bonesmith.base.findings import Refused
from bonesmith.base.pixels import read_pixels
from support.needs import each_shared, shared_data


@pytest.fixture(scope="module")
def art():
    image = Image.fromarray(load_sprite("ranger").rgba())
    return np.array(image.crop(image.getbbox()))


def page(art, scale=1, ground="#0000", how=Image.Resampling.NEAREST):
    """The margins put the grid at an offset."""
    size = round(art.shape[1] * scale), round(art.shape[0] * scale)
    image = Image.new("RGBA", (size[0] + 18, size[1] + 18), ground)
    image.alpha_composite(Image.fromarray(art).resize(size, how), (7, 5))
    return np.array(image)


def drawn(rows):
    colours = {".": "ffffff", "#": "101010", "o": "fbffff", "r": "c03030", ",": "f4f4f4"}
    return np.array(
        [[[*bytes.fromhex(colours[each]), 255] for each in row] for row in rows.split()], np.uint8
    )


def codes(made):
    return [finding.code for finding in made.findings]


@pytest.mark.parametrize("ground", ["#0000", "#ff00ff", "#ffffff"])
@pytest.mark.parametrize("scale", [1, 2, 3, 4, 6, 11])
def test_a_whole_enlargement_comes_back_exactly(art, scale, ground):
    made = transcribe(page(art, scale, ground), "hero")
    assert (made.facts.detected_scale, made.facts.exact) == (scale, True)
    assert made.facts.key == (None if ground == "#0000" else ground[1:])
    assert made.facts.bbox == (7, 5, art.shape[1] * scale, art.shape[0] * scale)
    assert np.array_equal(made.sprite.rgba(), art)
    assert made.sprite.anchor == (art.shape[1] // 2, art.shape[0])


def test_colour_under_clear_pixels_does_not_hide_the_grid(art):
    picture = page(art, 4)
    noise = np.random.default_rng(1).integers(0, 256, picture.shape, np.uint8) * np.uint8([1, 1, 1, 0])
    assert transcribe(np.where(picture[..., 3:] > 0, picture, noise), "hero").facts.detected_scale == 4


@pytest.mark.parametrize("scale", [3, 5, 8])
def test_a_jpeg_keeps_its_grid_and_outline(art, scale):
    saved = io.BytesIO()
    Image.fromarray(page(art, scale, "#30d0ff")).convert("RGB").save(saved, "JPEG", quality=92, subsampling=0)
    made = transcribe(np.array(Image.open(saved).convert("RGBA")), "hero")
    assert (made.facts.detected_scale, made.facts.exact) == (scale, False)
    assert (made.sprite.opaque != (art[..., 3] > 0)).mean() < 0.01


@pytest.mark.parametrize("scale", [1.5, 2.5, 3.3, 7.9])
def test_a_fraction_is_not_guessed_but_the_fix_recovers_it(art, scale):
    made = transcribe(page(art, scale), "hero")
    assert (made.facts.detected_scale, codes(made)) == (0, ["SPRITE_NO_GRID"])
    native = tuple(map(int, re.search(r"--native (\d+)x(\d+)", made.findings[0].fix).groups()))
    assert np.array_equal(transcribe(page(art, scale), "hero", native).sprite.rgba(), art)


@pytest.mark.parametrize(
    "how", [Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS]
)
def test_a_smooth_enlargement_has_no_grid_and_is_resampled_by_area(art, how):
    picture = page(art, 4, how=how)
    assert transcribe(picture, "hero").facts.detected_scale == 0
    made = transcribe(picture, "hero", art.shape[1::-1])
    assert (made.facts.exact, made.facts.colours) == (False, 32)
    assert (made.sprite.opaque != (art[..., 3] > 0)).mean() < 0.03


def test_a_plain_box_is_no_evidence_of_a_grid():
    picture = np.zeros((64, 64, 4), np.uint8)
    picture[16:48, 16:48] = 255
    facts = transcribe(picture, "box").facts
    assert (facts.detected_scale, facts.width) == (0, 32)


def test_native_is_a_width_and_pixel_art_gains_no_colour(art):
    made = transcribe(page(art, 4), "hero", (12, None))
    assert (made.sprite.width, made.sprite.height) == (12, round(12 * art.shape[0] / art.shape[1]))
    assert set(made.sprite.palette) <= set(map(tuple, art[..., :3].reshape(-1, 3).tolist()))


def test_native_may_count_the_cells_of_the_whole_picture(art):
    padded = np.pad(art, ((4, 4), (4, 4), (0, 0)))
    made = transcribe(padded.repeat(3, 0).repeat(3, 1), "hero", padded.shape[1::-1])
    assert np.array_equal(made.sprite.rgba(), art)


def test_white_keeps_off_whites_and_highlights_but_not_gaps():
    picture = drawn(
        "............. .###########. .#.#o#rrr###o .###o#r.r###. .#####rrr###. .###########. ............."
    )
    made = transcribe(picture, "mask", key="auto")
    assert np.argwhere(~made.sprite.opaque[:, :11]).tolist() == [[1, 1]]
    assert made.sprite.opaque[1, 11]
    assert codes(made) == ["SPRITE_KEY"]
    assert transcribe(picture, "mask", tolerance=26).sprite.width == 11


def test_a_ground_of_two_near_tones_is_removed():
    assert transcribe(drawn(".,.,. ,#r#, .r#r. ,.,.,"), "tile").sprite.pixels.shape == (2, 3)


def test_the_choices_of_key(art):
    picture = page(art, 2, "#ff00ff")
    assert transcribe(picture, "hero", key="none").sprite.opaque.all()
    assert np.array_equal(transcribe(picture, "hero", key=(250, 4, 250)).sprite.rgba(), art)
    assert np.array_equal(transcribe(page(art), "hero", key="auto").sprite.rgba(), art)
    missed = transcribe(picture, "hero", key=(0, 255, 255))
    assert (codes(missed)[0], missed.facts.key) == ("SPRITE_KEY", None)


def test_32_colours_are_exact_and_more_keep_a_rare_distinct_one():
    picture = np.full((40, 40, 4), 255, np.uint8)
    picture[..., :3] = np.random.default_rng(2).integers(0, 32, (40, 40, 1)) * 3
    assert np.array_equal(transcribe(picture, "noise", key="none").sprite.rgba(), picture)
    picture[9, 9, :3] = (255, 0, 0)
    made = transcribe(picture, "noise", key="none")
    assert (made.facts.source_colours, made.facts.colours, made.facts.exact) == (33, 32, False)
    assert (255, 0, 0) in made.sprite.palette
    assert "SPRITE_INEXACT" in codes(made)


def test_partial_opacity_is_reported(art):
    picture = page(art)
    picture[20, 20, 3] = 200
    made = transcribe(picture, "hero")
    assert (codes(made), made.facts.exact) == (["SPRITE_INEXACT"], False)


@pytest.mark.parametrize(("level", "key"), [(0, None), (255, "auto")])
def test_a_blank_picture_is_refused(level, key):
    with pytest.raises(Refused, match="SPRITE_BLANK"):
        transcribe(np.full((5, 5, 4), level, np.uint8), "blank", key=key)


@pytest.mark.parametrize("file", each_shared("pixel/superpowers/derived/*.png"))
def test_other_peoples_art_imports_exactly_and_is_covered_by_its_draft(file):
    path = shared_data(file)
    made, scale = import_picture(path), int(re.search(r"-x(\d+)", path.stem)[1])
    expected = read_pixels(path)[::scale, ::scale]
    key = bytes(expected[0, 0, :3]).hex() if expected[..., 3].all() else None
    expected[(expected == expected[0, 0]).all(-1) if key else expected[..., 3] == 0] = 0
    image = Image.fromarray(expected)
    assert (made.facts.detected_scale, made.facts.key, made.facts.exact) == (scale, key, True)
    assert np.array_equal(made.sprite.rgba(), image.crop(image.getbbox()))
    assert coverage(made.sprite, draft_rig(made.sprite)).uncovered == 0
