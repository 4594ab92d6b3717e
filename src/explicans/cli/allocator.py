"""The process's allocator and collector are the command's to tune, and never the library's."""

import atexit
import ctypes
import gc
import os
import platform
from functools import cache

_TRIM_THRESHOLD, _MMAP_MAX = -1, -4  # from malloc.h


def reuse_freed_memory() -> None:
    """glibc hands every large tensor back to the system, and the next one is faulted in a page at a time."""
    if libc := _glibc():
        libc.mallopt(_MMAP_MAX, 0)
        libc.mallopt(_TRIM_THRESHOLD, 2**30)


def release_freed_memory() -> None:
    """Tensors that grow from batch to batch fit none of the holes that the earlier ones left."""
    if libc := _glibc():
        libc.malloc_trim(0)


def keep_few_kernels() -> None:
    """oneDNN keeps a kernel of nearly a megabyte for each of the last 1,024 shapes."""
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "128")


def collect_less_often() -> None:
    """Importing torch and transformers makes a million lasting objects, which each full collection visits."""
    gc.set_threshold(50_000)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # or Python would go through them several times more as it ends


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc" else None
