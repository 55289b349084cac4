"""A hint to glibc's allocator."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_KEPT_BYTES = 200 * 2**20


def keep_freed_frames() -> None:
    """glibc hands a freed 12 MP frame back to the kernel, and faulting the next one in slows decoding by a third."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)
