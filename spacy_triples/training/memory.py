"""Keeping the C allocator from handing memory back between training steps."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


def reuse_freed_memory() -> None:
    """Make glibc keep freed blocks for the rest of the process.

    By default it unmaps every large block, so each step faults in all its gradients and
    bfloat16 weights again, which is a quarter of a step's time on a CPU.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
