"""Each writer's file, decoded by someone else's reader."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from bonesmith.base.findings import Refused
from bonesmith.base.images import png_chunks
from bonesmith.formats.pictures.gif import write_gif
from bonesmith.formats.pictures.mp4 import write_mp4
from bonesmith.formats.pictures.png import encode_png, write_apng
from bonesmith.formats.pictures.reel import Reel, in_order
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.pictures.sheet import write_sheet
from bonesmith.formats.pictures.webp import write_webp
from support.needs import need_program, shared_data
from support.pictures import GREY, RED, decoded, probed, sheet_frames

CLEAR = (0, 0, 0, 0)
ANIMATED = {"gif": write_gif, "apng": write_apng, "webp": write_webp}
WRITERS = ANIMATED | {"mp4": write_mp4, "png": write_sheet}


def block_at(x, background=GREY, colour=RED):
    frame = np.full((21, 45, 4), background, np.uint8)
    if x is not None:
        frame[3:16, x : x + 13] = colour
    return frame


def reel_of(frames, background=GREY, **fields):
    height, width = frames[0].shape[:2]
    usual = {"name": "walk", "seconds": 1.0, "loop": True, "threads": 2}
    return Reel(
        frames=lambda: frames,
        count=len(frames),
        width=width,
        height=height,
        background=background,
        **usual | fields,
    )


def shaded(shift):
    """Tens of thousands of colours beside a flat fill, and one small accent."""
    frame = np.full((200, 300, 4), GREY, np.uint8)
    y, x = np.mgrid[:160, :160]
    frame[20:180, 10:170, :3] = np.dstack([60 + x, 40 + y, 200 - (x + y) // 2])
    frame[20:180, 200 + shift : 250 + shift] = RED
    frame[5:8, 5:8] = (0, 255, 0, 255)
    return frame


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (33, 17)])
def test_png_round_trips(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 4), np.uint8)
    data = encode_png(pixels)
    assert [kind for kind, _ in png_chunks(data)] == [b"IHDR", b"IDAT", b"tEXt"]
    assert np.array_equal(Image.open(io.BytesIO(data)), pixels)


@pytest.mark.parametrize("background", [GREY, CLEAR])
@pytest.mark.parametrize("kind", ANIMATED)
def test_moving_repeated_and_blank_frames_all_survive(tmp_path, kind, background):
    frames = [block_at(x, background) for x in (None, 1, 1, 8, None, 31, 2)]
    ANIMATED[kind](tmp_path / "a", reel_of(frames, background))
    back, delays, repeats = decoded(tmp_path / "a")
    assert np.array_equal([frame * (frame[..., 3:] > 0) for frame in back], frames)
    assert sum(delays) == 1000 and max(delays) - min(delays) <= (10 if kind == "gif" else 1)
    assert repeats


@pytest.mark.parametrize("background", [GREY, CLEAR])
@pytest.mark.parametrize("kind", ["gif", "apng"])
def test_ffmpeg_reads_the_same_frames(tmp_path, kind, background):
    frames = [block_at(x, background) for x in (1, 1, 8, None, 31)]
    ANIMATED[kind](tmp_path / f"a.{kind}", reel_of(frames, background))
    back = probed(tmp_path / f"a.{kind}")[1]
    assert np.array_equal(back * (back[..., 3:] > 0), frames)


@pytest.mark.parametrize("kind", ["apng", "webp"])
def test_partial_alpha_replaces_rather_than_piles_up(tmp_path, kind):
    frames = [block_at(x, CLEAR, (10, 200, 30, 90)) for x in (1, 4, 7)]
    ANIMATED[kind](tmp_path / "a", reel_of(frames, CLEAR, loop=False))
    back, _, repeats = decoded(tmp_path / "a")
    assert np.array_equal([frame * (frame[..., 3:] > 0) for frame in back], frames)
    assert not repeats


def test_gif_keeps_flat_colours_and_accents_and_does_not_flicker(tmp_path):
    frames = [shaded(shift) for shift in range(0, 40, 4)]
    write_gif(tmp_path / "a.gif", reel_of(frames))
    back = np.array(decoded(tmp_path / "a.gif")[0])
    for flat in (GREY, RED):
        assert (back[(np.array(frames) == flat).all(axis=3)] == flat).all()
    assert np.abs(back[:, 6, 6].astype(int) - (0, 255, 0, 255)).max() <= 4
    assert (back[:, :, :180] == back[0, :, :180]).all()
    assert np.abs(back[0, 20:180, 10:170, :3].astype(int) - frames[0][20:180, 10:170, :3]).mean() < 3
    write_gif(tmp_path / "one.gif", reel_of(frames[:1]))
    assert (tmp_path / "a.gif").stat().st_size < 2 * (tmp_path / "one.gif").stat().st_size


def test_gif_palette_sees_a_colour_that_lasts_one_frame(tmp_path):
    frames = [shaded(0)] * 20 + [np.full((200, 300, 4), (255, 255, 0, 255), np.uint8)] + [shaded(0)] * 20
    write_gif(tmp_path / "a.gif", reel_of(frames))
    assert np.array_equal(decoded(tmp_path / "a.gif")[0][20], frames[20])


def test_mp4_has_even_sides_true_colours_and_exact_length(tmp_path):
    need_program("ffmpeg")
    write_mp4(tmp_path / "a.mp4", reel_of([block_at(4)] * 7, seconds=0.55))
    stream, back = probed(tmp_path / "a.mp4")
    assert (stream["width"], stream["height"], stream["pix_fmt"]) == (46, 22, "yuv420p")
    assert (stream["color_space"], len(back)) == ("bt709", 7)
    assert float(stream["duration"]) == pytest.approx(0.55, abs=1e-3)
    assert np.abs(back[0, 9, 10].astype(int) - RED).max() <= 4
    assert np.abs(back[0, -1, -1].astype(int) - GREY).max() <= 3


@pytest.mark.parametrize(
    ("script", "code"), [(None, "FFMPEG_MISSING"), ("echo no codec; exit 1", "FFMPEG_FAILED")]
)
def test_mp4_without_a_working_ffmpeg(tmp_path, monkeypatch, script, code):
    if script:
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refused) as refusal:
        write_mp4(tmp_path / "a.mp4", reel_of([shaded(0)] * 3))
    (finding,) = refusal.value.findings
    assert finding.code == code
    assert ("no codec" if script else "PATH") in finding.message


def test_sheet_with_a_blank_middle_frame_keeps_tags_and_timing(tmp_path):
    frames = [block_at(x, CLEAR) for x in (3, None, 20)]
    write_sheet(tmp_path / "walk.png", reel_of(frames, CLEAR))
    data, back = sheet_frames(tmp_path / "walk.png")
    assert np.array_equal(back, frames)
    assert [entry["duration"] for entry in data["frames"].values()] == [333, 333, 334]
    assert [(tag["name"], tag["from"], tag["to"]) for tag in data["meta"]["frameTags"]] == [("walk", 0, 2)]
    assert data["frames"]["walk 0"]["frame"] == data["frames"]["walk 2"]["frame"]


def test_a_sheet_of_several_bands_gives_back_every_frame(tmp_path):
    frames = list(np.random.default_rng(0).integers(1, 256, (9, 400, 400, 4), np.uint8))
    for index, frame in enumerate(frames):
        frame[: 7 * index] = frame[:, : 11 * index] = 0
    write_sheet(tmp_path / "walk.png", reel_of(frames, CLEAR))
    assert np.array_equal(sheet_frames(tmp_path / "walk.png")[1], frames)


def test_sheet_has_the_fields_of_a_real_aseprite_export(tmp_path):
    real = json.loads(shared_data("pixel/goaseprite/16x16Deliveryman.json").read_bytes())
    write_sheet(tmp_path / "walk.png", reel_of([block_at(1)]))
    ours = sheet_frames(tmp_path / "walk.png")[0]

    def form(value):
        return {key: form(item) for key, item in value.items()} if isinstance(value, dict) else type(value)

    assert form(ours["meta"]) == form(real["meta"])
    assert form(ours["meta"]["frameTags"][0]) == form(real["meta"]["frameTags"][0])
    assert form(ours["frames"]["walk 0"]) == form(next(iter(real["frames"].values())))


@pytest.mark.parametrize("kind", WRITERS)
def test_files_are_sealed_until_any_byte_changes(tmp_path, kind):
    if kind == "mp4":
        need_program("ffmpeg")
    WRITERS[kind](tmp_path / f"a.{kind}", reel_of([block_at(1), block_at(5)]))
    for path in list(tmp_path.iterdir()):
        assert is_sealed(path)
        data = path.read_bytes()
        for edited in (data[:30] + bytes([data[30] ^ 1]) + data[31:], data + b"\n", data[:-1], b""):
            path.write_bytes(edited)
            assert not is_sealed(path)


def test_threads_take_only_a_few_items_ahead():
    items = iter(range(1000))
    results = in_order(str, items, 3)
    assert [next(results), next(results)] == ["0", "1"]
    assert next(items) <= 6
