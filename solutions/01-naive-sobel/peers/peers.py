"""A 3x3 filter of bytes in CuPy."""

from collections.abc import Callable


def cupy_filter(width: int, height: int, _depth: int) -> Callable[[], object]:
    import cupy
    from cupyx.scipy import ndimage

    image = cupy.random.randint(0, 256, (height, width)).astype(cupy.uint8)
    out = cupy.empty_like(image)
    mask = cupy.random.rand(3, 3, dtype=cupy.float32) / 9
    return lambda: ndimage.correlate(image, mask, output=out, mode="constant")


PEERS = {"CuPy": cupy_filter}
