"""Tiny rigs to render, and decoding what was rendered."""

import json
import subprocess

import numpy as np
from PIL import Image, ImageSequence

from support.needs import need_program

RED = (220, 40, 60, 255)
GREY = (232, 232, 232, 255)


def slide(*keys):
    """An animation that moves the square through (time, x) keys."""
    return {"bones": {"body": {"translate": [{"time": time, "x": x} for time, x in keys]}}}


ANIMATIONS = {"sway": slide((0, 0), (0.5, 40), (1, 0)), "leave": slide((0, 0), (1, 40))}


def square_rig(folder, animations=ANIMATIONS, *, slot=None, physics=None, **fields):
    """Writes a build of one red square, 20 units wide, and returns its folder."""
    folder.mkdir(parents=True, exist_ok=True)
    Image.new("RGBA", (8, 8), RED).save(folder / "page.png")
    (folder / "skeleton.atlas").write_text(
        "page.png\nsize:8,8\nfilter:Linear,Linear\nsquare\nbounds:0,0,8,8\n"
    )
    skeleton = {
        "skeleton": {"spine": "4.3.13"},
        "bones": [{"name": "root"}, {"name": "body", "parent": "root", "length": 20}],
        "slots": [{"name": "square", "bone": "body", "attachment": "square"} | (slot or {})],
        "constraints": [{"type": "physics", "name": "lag", "bone": "body", "x": 1} | physics]
        if physics
        else [],
        "skins": [{"name": "default", "attachments": {"square": {"square": {"width": 20, "height": 20}}}}],
        "animations": animations,
    }
    (folder / "skeleton.json").write_text(json.dumps(skeleton | fields))
    return folder


def pixels_of(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))


def decoded(path):
    """An animated file's frames as RGBA arrays, their lengths in ms, and whether it repeats for ever."""
    frames, delays = [], []
    with Image.open(path) as image:
        repeats = image.info.get("loop") == 0
        for frame in ImageSequence.Iterator(image):
            frames.append(np.asarray(frame.convert("RGBA")))
            delays.append(frame.info["duration"])
    return frames, delays, repeats


def probed(path):
    """What ffprobe says of a file's video stream, with its frames decoded by ffmpeg."""
    need_program("ffprobe")
    said = subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", path])
    stream = json.loads(said)["streams"][0]
    options = "-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -"
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, *options.split()])
    return stream, np.frombuffer(raw, np.uint8).reshape(-1, stream["height"], stream["width"], 4)


def sheet_frames(path):
    """A sprite sheet's data, and each frame put back together as a game would."""
    data = json.loads(path.with_suffix(".json").read_bytes())
    page = pixels_of(path)
    frames = []
    for entry in data["frames"].values():
        (x, y, width, height), cut = entry["frame"].values(), entry["spriteSourceSize"]
        frame = np.zeros((entry["sourceSize"]["h"], entry["sourceSize"]["w"], 4), np.uint8)
        frame[cut["y"] : cut["y"] + height, cut["x"] : cut["x"] + width] = page[y : y + height, x : x + width]
        frames.append(frame)
    return data, frames


def centre_x(frame):
    """The mean column of whatever is not the grey background."""
    return np.nonzero((frame != GREY).any(axis=2))[1].mean()


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
