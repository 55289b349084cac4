"""Hints to glibc's allocator. With another C library they do nothing."""

import ctypes
import os

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
_KEPT_BYTES = 200 * 2**20
_LIBC = ctypes.CDLL(None) if os.name == "posix" else None
_GLIBC = _LIBC if hasattr(_LIBC, "malloc_trim") else None


def keep_freed_frames() -> None:
    """glibc hands a freed 12 MP frame back to the kernel, and faulting the next one in slows decoding by a third."""
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_MAX, 0)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, _KEPT_BYTES)


def return_freed_memory() -> None:
    """Each thread that a reopened device starts gets a heap of its own, whose gaps glibc would keep for good."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
