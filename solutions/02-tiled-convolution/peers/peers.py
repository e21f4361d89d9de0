"""A 7x7 filter of bytes in CuPy."""

from collections.abc import Callable


def cupy_filter(width: int, height: int, _depth: int) -> Callable[[], object]:
    import cupy
    from cupyx.scipy import ndimage

    image = cupy.random.randint(0, 256, (height, width)).astype(cupy.uint8)
    out = cupy.empty_like(image)
    mask = cupy.random.rand(7, 7, dtype=cupy.float32) / 49
    return lambda: ndimage.correlate(image, mask, output=out, mode="constant")


PEERS = {"CuPy": cupy_filter}
