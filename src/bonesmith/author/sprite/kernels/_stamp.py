"""Stamps turned layers of palette indices into frames, in integers alone.

Each destination pixel looks up its source, so a turn leaves no hole.
"""

import cython

BITS = cython.declare(cython.int, 16)
HALF = cython.declare(cython.longlong, 1 << 15)
CLEAR = cython.declare(cython.uchar, 255)

# The columns of a row of `layers`. (left, top) is its first pixel, from the pivot. `plain` and `fine` are
# where its pixels start in `texels`: as drawn, and enlarged 2 ** zoom times.
Layer = cython.struct(
    bone=cython.longlong,
    role=cython.longlong,
    left=cython.longlong,
    top=cython.longlong,
    width=cython.longlong,
    height=cython.longlong,
    plain=cython.longlong,
    fine=cython.longlong,
    zoom=cython.longlong,
)
# Where a bone's pivot is in the frame, and its turn in 16.16 fixed point.
Place = cython.struct(x=cython.longlong, y=cython.longlong, cos=cython.longlong, sin=cython.longlong)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def stamp(
    layer: Layer,
    place: Place,
    texels: cython.p_const_uchar,
    pixels: cython.p_uchar,
    labels: cython.p_uchar,
    width: cython.longlong,
    height: cython.longlong,
) -> cython.void:
    cos: cython.longlong = place.cos
    sin: cython.longlong = place.sin
    x0: cython.longlong = layer.left - 1
    x1: cython.longlong = layer.left + layer.width
    y0: cython.longlong = layer.top - 1
    y1: cython.longlong = layer.top + layer.height
    reach: cython.longlong = max(-x0, x1, -y0, y1) - 1
    zoom: cython.longlong = layer.zoom
    source: cython.p_const_uchar = texels + layer.fine
    # Within half a pixel of a quarter turn, every pixel has a place of its own: nothing needs smoothing.
    if min(max(sin, -sin), max(cos, -cos)) * reach < HALF:
        zoom = 0
        source = texels + layer.plain

    left: cython.longlong = place.x + ((min(cos * x0, cos * x1) - max(sin * y0, sin * y1)) >> BITS)
    right: cython.longlong = place.x + ((max(cos * x0, cos * x1) - min(sin * y0, sin * y1)) >> BITS)
    top: cython.longlong = place.y + ((min(sin * x0, sin * x1) + min(cos * y0, cos * y1)) >> BITS)
    bottom: cython.longlong = place.y + ((max(sin * x0, sin * x1) + max(cos * y0, cos * y1)) >> BITS)
    left = max(left, 0)
    right = min(right + 1, width)
    across: cython.longlong = layer.width << BITS
    down: cython.longlong = layer.height << BITS
    shift: cython.longlong = BITS - zoom
    stride: cython.longlong = layer.width << zoom
    x: cython.longlong
    y: cython.longlong
    for y in range(max(top, 0), min(bottom + 1, height)):
        u: cython.longlong = cos * (left - place.x) + sin * (y - place.y) + HALF - layer.left * 2 * HALF
        v: cython.longlong = cos * (y - place.y) - sin * (left - place.x) + HALF - layer.top * 2 * HALF
        for x in range(left, right):
            if 0 <= u < across and 0 <= v < down:
                index: cython.uchar = source[(v >> shift) * stride + (u >> shift)]
                if index != CLEAR:
                    pixels[y * width + x] = index
                    labels[y * width + x] = cython.cast(cython.uchar, layer.role)
            u += cos
            v -= sin


def stamp_frames(
    layers: cython.const[cython.longlong][:, ::1],
    places: cython.const[cython.longlong][:, :, ::1],
    texels: cython.const[cython.uchar][::1],
    pixels: cython.uchar[:, :, ::1],
    labels: cython.uchar[:, :, ::1],
) -> None:
    """Draws `layers` in order into every frame, each at `places[frame, its bone]`. No array is empty."""
    frame: cython.Py_ssize_t
    at: cython.Py_ssize_t
    layer: Layer
    with cython.nogil:
        for frame in range(pixels.shape[0]):
            for at in range(layers.shape[0]):
                layer = cython.cast(cython.pointer[Layer], cython.address(layers[at, 0]))[0]
                stamp(
                    layer,
                    cython.cast(cython.pointer[Place], cython.address(places[frame, layer.bone, 0]))[0],
                    cython.address(texels[0]),
                    cython.address(pixels[frame, 0, 0]),
                    cython.address(labels[frame, 0, 0]),
                    pixels.shape[2],
                    pixels.shape[1],
                )
