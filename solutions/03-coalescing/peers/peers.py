"""Three passes of 17 taps in CuPy."""

from collections.abc import Callable


def cupy_blur(width: int, height: int, depth: int) -> Callable[[], object]:
    import cupy
    from cupyx.scipy import ndimage

    volume = cupy.random.rand(depth, height, width, dtype=cupy.float32)
    scratch, out = cupy.empty_like(volume), cupy.empty_like(volume)
    taps = cupy.random.rand(17, dtype=cupy.float32)
    passes = [(volume, out), (out, scratch), (scratch, out)]
    return lambda: [
        ndimage.correlate1d(source, taps, axis, output=target, mode="wrap")
        for axis, (source, target) in enumerate(passes)
    ]


PEERS = {"CuPy": cupy_blur}
