"""A Photoshop file as plain layers, with masks, opacity, clipping and blend modes baked in."""

import io
import logging
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from bonesmith.base import limits
from bonesmith.base.files import read_bytes, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.formats.layers.codes import LAYERS_UNREADABLE
from bonesmith.formats.layers.layer import Fate, Layer, Stack, Window

_PLAIN = ("NORMAL", "PASS_THROUGH", "DISSOLVE")


class _Holder(Struct, frozen=True):
    """What the groups around a layer do to it."""

    groups: tuple[str, ...] = ()
    opacity: float = 1.0
    masks: tuple[Any, ...] = ()
    hidden: bool = False
    blend: Any = None


def read_psd(path: Path) -> Stack:
    """Raises `Refused` if it is damaged or too large."""
    from psd_tools import PSDImage

    data, place = read_bytes(path, limits.IMAGE_BYTES), Place(shown(path))
    logging.getLogger("psd_tools").setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            document = PSDImage.open(io.BytesIO(data))
            area = document.width * document.height + sum(
                _area(each.bbox) for each in document.descendants() if not each.is_group()
            )
            limits.LAYER_PIXELS.check(area, place, "scale the file down, or delete layers")
            reader = _Reader(document.width, document.height)
            reader.read(document, _Holder())
            if not len(document) and (picture := document.topil()):
                reader.stack.layers.append(Layer(shown(path.stem), np.array(picture.convert("RGBA"))))
    except (Refused, MemoryError):
        raise
    except Exception as error:  # psd-tools lets any kind out of a damaged file.
        why = (
            "it does not start as a PSD does"
            if data[:4] != b"8BPS"
            else "its layers are damaged or cut short"
        )
        message, fix = (
            f"this PSD cannot be read: {why}",
            "save it again, or export its layers as PNGs of one size",
        )
        raise Refused(LAYERS_UNREADABLE.fail(message, place, found=type(error).__name__, fix=fix)) from None
    return reader.stack


class _Reader:
    def __init__(self, width: int, height: int) -> None:
        self.stack = Stack(width, height, [])

    def read(self, group: Any, holder: _Holder) -> None:
        layers, floor, base = self.stack.layers, len(self.stack.layers), range(0)
        for source in group:
            start = len(layers)
            if source.is_group():
                self.read(source, _inside(source, holder))
            else:
                self._add(
                    source,
                    holder,
                    base if source.clipping else None,
                    floor if holder.groups and group.blend_mode.name != "PASS_THROUGH" else 0,
                )
            if not source.clipping:
                base = range(start, len(layers))

    def _add(self, source: Any, holder: _Holder, base: range | None, floor: int) -> None:
        """`base` is the layers that it is clipped to, and `floor` the lowest that it can blend with."""
        layers = self.stack.layers
        if base is not None:
            # The groups' own opacity and masks are in the base already.
            holder = replace(holder, opacity=1.0, masks=())
        within = _inside(source, holder)
        layer = self._layer(source, within)
        path = "/".join(within.groups)
        if layer is None:
            why = "it is empty" if source.kind == "pixel" else f"it is a {source.kind} layer, with no pixels"
            self.stack.fates.append(Fate(path, "dropped", why=why))
        elif base is None and (within.blend is None or layer.hidden):
            layers.append(layer)
        elif layer.hidden:
            self.stack.fates.append(Fate(path, "dropped", why="it is hidden"))
        elif under := list(
            self._bake(layer, within.blend, range(floor, len(layers)) if base is None else base)
        ):
            why = "it is clipped to it" if base is not None else f"it blends as {within.blend.name.lower()}"
            self.stack.fates.append(Fate(path, "merged", under, why))
        elif base is None:
            layers.append(layer)
        else:
            self.stack.fates.append(Fate(path, "dropped", why="what it is clipped to does not show under it"))

    def _layer(self, source: Any, holder: _Holder) -> Layer | None:
        picture = source.topil(apply_icc=False) if source.has_pixels() else None
        if picture is None:
            return None
        layer = Layer(
            holder.groups[-1],
            np.array(picture.convert("RGBA")),
            source.left,
            source.top,
            holder.groups[:-1],
            holder.hidden,
        )
        left, top, right, bottom = layer.window
        window = max(left, 0), max(top, 0), min(right, self.stack.width), min(bottom, self.stack.height)
        if _area(window) == 0:
            return None
        pixels = layer.within(window)
        if holder.masks or holder.opacity < 1:
            alpha = pixels[..., 3] * np.float32(holder.opacity)
            for mask in holder.masks:
                alpha *= _coverage(mask, window) / np.float32(255)
            pixels[..., 3] = alpha.round()
        return (
            replace(layer, pixels=pixels, left=window[0], top=window[1]).trimmed()
            if pixels[..., 3].any()
            else None
        )

    def _bake(self, top: Layer, blend: Any, indices: range) -> Iterator[str]:
        """Paints a layer onto the art of each of these, and yields the paths of those that change."""
        from psd_tools.composite.blend import BLEND_FUNC

        for index in indices:
            under = self.stack.layers[index]
            paint = top.within(under.window)
            touched = (paint[..., 3] > 0) & (under.pixels[..., 3] > 0)
            if touched.any():
                colour, backdrop = (
                    each[touched][None, :, :3] / np.float32(255) for each in (paint, under.pixels)
                )
                mixed = BLEND_FUNC[blend](backdrop, colour) if blend in BLEND_FUNC else colour
                share = paint[touched][:, 3:] / 255
                under.pixels[touched, :3] = (255 * (backdrop + (mixed.clip(0, 1) - backdrop) * share))[
                    0
                ].round()
                yield under.path


def _inside(source: Any, holder: _Holder) -> _Holder:
    has_mask = source.has_mask() and not source.mask.disabled
    return _Holder(
        (*holder.groups, source.name.strip("\0 ") or "layer"),
        holder.opacity * source.opacity / 255 * getattr(source, "fill_opacity", 255) / 255,
        (*holder.masks, source.mask) if has_mask else holder.masks,
        holder.hidden or not source.visible,
        holder.blend if source.blend_mode.name in _PLAIN else source.blend_mode,
    )


def _coverage(mask: Any, window: Window) -> Any:
    canvas = Image.new("L", (window[2] - window[0], window[3] - window[1]), mask.background_color)
    if picture := mask.topil():
        canvas.paste(picture.convert("L"), (mask.left - window[0], mask.top - window[1]))
    return np.asarray(canvas)


def _area(window: Window) -> int:
    return max(0, window[2] - window[0]) * max(0, window[3] - window[1])
