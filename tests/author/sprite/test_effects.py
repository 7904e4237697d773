import numpy as np
import pytest

from bonesmith.author.sprite.effects import EFFECTS, effect
from bonesmith.author.sprite.loading import SAMPLES, load_sprite
from bonesmith.author.sprite.packing import pack
from bonesmith.base.findings import Misuse, Refused
from bonesmith.formats.sprites.spr_file import parse_spr


@pytest.fixture(scope="module")
def ranger():
    return load_sprite(SAMPLES / "ranger.sil")


def drawn(frame):
    return pack([frame])[0].checksum()


def cropped(frame):
    left, right, top, bottom = frame.extent()
    return frame.pixels[top : bottom + 1, left : right + 1]


@pytest.mark.parametrize("kind", EFFECTS)
def test_frames_share_a_box_and_add_no_colour(ranger, kind):
    frames = effect(ranger, kind).frames
    assert len({(frame.pixels.shape, frame.anchor) for frame in frames}) == 1
    assert len({frame.checksum() for frame in frames}) >= 3
    assert all(np.isin(frame.pixels, ranger.pixels).all() for frame in frames)


@pytest.mark.parametrize("kind", EFFECTS)
@pytest.mark.parametrize("art", ["1", ".", "111111", "1\n1\n1"])
@pytest.mark.parametrize("count", [1, 3])
def test_the_least_sprites_and_counts(kind, art, count):
    frames = effect(parse_spr(f"{art}\nend", "a.spr"), kind, count).frames
    assert [bool(frame.opaque.any()) for frame in frames] == [art != "."] * count


@pytest.mark.parametrize("kind", ["recoil", "flinch"])
@pytest.mark.parametrize("count", [2, 7])
def test_a_transition_arrives_at_the_drawing(ranger, kind, count):
    strip = effect(ranger, kind, count)
    assert not strip.loop
    assert drawn(strip.frames[0]) != drawn(strip.frames[-1]) == drawn(ranger)


def test_a_tumble_of_four_is_exact_quarter_turns(ranger):
    for turns, frame in enumerate(effect(ranger, "tumble", 4).frames):
        assert np.array_equal(cropped(frame), np.rot90(cropped(ranger), turns))


def test_a_breath_lifts_the_head_and_leaves_the_feet(ranger):
    frames = effect(ranger, "breathe", 8).frames
    assert [frame.extent()[2] for frame in frames] == [2, 2, 1, 0, 0, 0, 1, 2]
    assert all(np.array_equal(frame.pixels[-12:], frames[0].pixels[-12:]) for frame in frames)


def test_a_recoil_moves_backward_and_loses_no_pixel(ranger):
    frames = effect(ranger, "recoil").frames
    assert frames[0].extent()[0] < frames[-1].extent()[0]
    assert all(np.array_equal(cropped(frame), cropped(ranger)) for frame in frames)


def test_a_wrong_call_is_refused(ranger):
    with pytest.raises(Misuse, match='"breathe"'):
        effect(ranger, "breath")
    with pytest.raises(Misuse, match="0 frames"):
        effect(ranger, "breathe", 0)
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        effect(ranger, "breathe", 10**9)
