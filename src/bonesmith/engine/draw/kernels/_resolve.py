"""From a band of premultiplied samples to pixels with straight alpha."""

import cython
from cython import cast
from cython.cimports.bonesmith.engine.draw.kernels.band import Band, fill
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.string import memcpy


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def straighten(pixels: cython.pointer[uint32_t], count: cython.int) -> cython.void:
    """Premultiplied to straight alpha. Added light, which has no alpha, gets the least that can carry it."""
    x: cython.Py_ssize_t
    channel: cython.int
    for x in range(count):
        pixel: cython.pointer[uint8_t] = cast(cython.pointer[uint8_t], pixels + x)
        if pixel[3] == 255 or pixels[x] == 0:
            continue
        alpha: cython.uint = max(pixel[0], pixel[1], pixel[2], pixel[3])
        for channel in range(3):
            pixel[channel] = (pixel[channel] * 255 + alpha // 2) // alpha
        pixel[3] = alpha


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def average(samples: cython.pointer[uint32_t], stride: cython.Py_ssize_t, side: cython.int) -> uint32_t:
    """The rounded mean of a square of samples. Sums of 64 fit 16 bits, so two channels share a word."""
    count: uint32_t = side * side
    even: uint32_t = count // 2 * 0x10001
    odd: uint32_t = even
    x: cython.int
    y: cython.int
    for y in range(side):
        for x in range(side):
            even += samples[y * stride + x] & 0x00FF00FF
            odd += samples[y * stride + x] >> 8 & 0x00FF00FF
    even = (even & 0xFFFF) // count | (even >> 16) // count << 16
    odd = (odd & 0xFFFF) // count | (odd >> 16) // count << 16
    return even | odd << 8


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def resolve(band: cython.pointer[Band], picture: cython.pointer[uint32_t]) -> cython.void:
    """Turns the band into its rows of the finished picture, and wipes what was drawn on it."""
    side: cython.int = band.supersample
    columns: cython.int = band.width // side
    blank: uint32_t = band.background
    straighten(cython.address(blank), 1)
    opaque: cython.bint = cast(cython.pointer[uint8_t], cython.address(band.background))[3] == 255
    y: cython.Py_ssize_t
    x: cython.int
    line: cython.int
    for y in range(band.top // side, band.bottom // side):
        pixels: cython.pointer[uint32_t] = picture + y * columns
        first: cython.int = y * side - band.top
        samples: cython.pointer[uint32_t] = band.samples + first * band.stride
        left: cython.int = columns
        right: cython.int = 0
        for line in range(first, first + side):
            left = min(left, band.lefts[line] // side)
            right = max(right, (band.rights[line] + side - 1) // side)
        right = max(left, right)
        fill(pixels, 0, left, blank)
        if side == 1:
            memcpy(pixels + left, samples + left, 4 * (right - left))
        else:
            for x in range(left, right):
                pixels[x] = average(samples + x * side, band.stride, side)
        fill(pixels, right, columns, blank)
        if not opaque:
            straighten(pixels + left, right - left)
        for line in range(first, first + side):
            fill(band.samples + line * band.stride, band.lefts[line], band.rights[line], band.background)
