"""See-through works on a square, and again on a crop of the head. This goes to and from the painting."""

import math

import numpy as np
from msgspec.structs import replace
from PIL import Image
from scipy import ndimage

from bonesmith.author.parts.codes import PARTS_NO_FIGURE
from bonesmith.author.parts.naming import FACE_ROLES, role_named
from bonesmith.base.findings import Place, Refused
from bonesmith.base.pixels import Pixels
from bonesmith.formats.layers.flat import figure_in
from bonesmith.formats.layers.layer import NEARLY_OPAQUE, Fate, Layer, Stack, Window, stacked

# Levels: where a layer is further than this from the painting, the model drew something else there.
_OTHER = 90
_HEAD_MARGIN = 1.35


def on_painting(stack: Stack, painting: Pixels) -> Stack:
    """The layers in the painting's pixels. The model centred it on a square, and scaled that."""
    height, width = painting.shape[:2]
    if (stack.width, stack.height) == (width, height):
        return stack
    side = max(width, height) if stack.width == stack.height else 0
    scale = (side or width) / stack.width
    x, y = (-((side - each) // 2) if side else 0 for each in (width, height))
    return replace(
        stack, width=width, height=height, layers=[each.placed(scale, x, y) for each in stack.layers]
    )


def with_head_run(stack: Stack, head: Stack, at: Place) -> Stack:
    """With the face and its features from the run on the head, laid on the full run's by their faces."""
    faces = [
        next((each for each in run.layers if role_named(each.name) == "head" and each.painted.any()), None)
        for run in (stack, head)
    ]
    if faces[0] is None or faces[1] is None:
        message = (
            f'the {"full" if faces[0] is None else "head"} run has no "face" layer, '
            "by which to line the two up"
        )
        raise Refused(PARTS_NO_FIGURE.fail(message, at, fix="run See-through again, or drop --head"))
    (centre, size), (crop_centre, crop_size) = _moments(faces[0]), _moments(faces[1])
    offset = centre - crop_centre * size / crop_size
    finer = {
        each.name: each.placed(size / crop_size, offset.real, offset.imag)
        for each in head.layers
        if role_named(each.name) in (*FACE_ROLES, "head") and not _is_cut_off(each, head)
    }
    tags = {name.removesuffix("-l").removesuffix("-r") for name in finer}
    layers, fates = [], [*stack.fates, *head.fates]
    for layer in stack.layers:
        tag = layer.name.removesuffix("-l").removesuffix("-r")
        if tag in tags:
            fates.append(Fate(layer.path, "dropped", why="the head run has it in finer detail"))
            layers += [
                replace(finer.pop(name), groups=("head run",)) for name in list(finer) if name.startswith(tag)
            ]
        else:
            layers.append(layer)
    layers += [replace(each, groups=("head run",)) for each in finer.values()]
    taken = {each.name for each in layers if each.groups == ("head run",)}
    fates += [
        Fate(f"head run/{each.name}", "dropped", why="the full run has all of it")
        for each in head.layers
        if each.name not in taken
    ]
    return replace(stack, layers=layers, fates=fates)


def repainted(layers: list[Layer], painting: Pixels) -> list[Layer]:
    """With the painting's own colours wherever a layer is solid and on top. The model's are softer."""
    whole, done = Layer("", painting), []
    for index, layer in enumerate(layers):
        above = [each for each in layers[index + 1 :] if not each.hidden]
        is_open = stacked(above, layer.window).pixels[..., 3] == 0 if above else True
        source, own = whole.within(layer.window).astype(np.float32), layer.pixels.astype(np.float32)
        is_alike = (np.abs(source - own)[..., :3].max(axis=2) <= _OTHER) & (source[..., 3] == 255)
        core = (
            ndimage.binary_erosion((own[..., 3] >= NEARLY_OPAQUE) & is_open, np.ones((5, 5), bool)) & is_alike
        )
        share = ndimage.gaussian_filter(core.astype(np.float32), 1) * is_alike
        own[..., :3] += (source - own)[..., :3] * share[..., None]
        done.append(layer if layer.hidden else replace(layer, pixels=own.round().astype(np.uint8)))
    return done


def squared(painting: Pixels, window: Window | None, side: int) -> Pixels:
    """The painting centred on a square, or a window of it, over white and `side` pixels across."""
    height, width = painting.shape[:2]
    long = max(width, height)
    x, y = -((long - width) // 2), -((long - height) // 2)
    crop = Image.fromarray(painting).crop(window or (x, y, x + long, y + long))
    ground = "white" if painting[..., 3].min() < NEARLY_OPAQUE else tuple(painting[0, 0].tolist())
    flat = Image.alpha_composite(Image.new("RGBA", crop.size, ground), crop)
    return np.asarray(flat.resize((side, side), Image.Resampling.LANCZOS))


def head_window(painting: Pixels, run: Stack | None) -> Window | None:
    """A square around the head: from a full run's layers, or else above the narrowest row near the top."""
    heads = (
        [
            each
            for each in on_painting(run, painting).layers
            if role_named(each.name) in ("head", "front_hair")
        ]
        if run
        else []
    )
    if heads:
        left, top, right, bottom = stacked(heads).trimmed().window
    else:
        figure = figure_in(painting)
        rows = np.flatnonzero(figure.any(axis=1))
        if len(rows) < 10:
            return None
        top, widths = (
            int(rows[0]),
            ndimage.uniform_filter1d(figure.sum(axis=1).astype(float), max(1, len(rows) // 50)),
        )
        search = np.arange(top + len(rows) // 10, top + len(rows) // 2)
        bottom = int(search[(np.maximum.accumulate(widths)[search] - widths[search]).argmax()])
        columns = np.flatnonzero(figure[top:bottom].any(axis=0))
        left, right = int(columns[0]), int(columns[-1])
    side = math.ceil(_HEAD_MARGIN * max(right - left, bottom - top))
    x, y = (left + right - side) // 2, (top + bottom - side) // 2
    return x, y, x + side, y + side


def _moments(layer: Layer) -> tuple[complex, float]:
    y, x = np.nonzero(layer.pixels[..., 3] >= layer.pixels[..., 3].max() / 2)
    return complex(x.mean() + 0.5 + layer.left, y.mean() + 0.5 + layer.top), math.sqrt(len(x))


def _is_cut_off(layer: Layer, stack: Stack) -> bool:
    left, top, right, bottom = layer.only(layer.painted).window
    return min(left, top, stack.width - right, stack.height - bottom) <= 0 or layer.painted.sum() < 20
