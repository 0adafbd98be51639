"""Compiling kernels with numba, and saying so when that costs the user a wait."""

import functools
import logging
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event

__all__ = ["kernel"]


def kernel[F: Callable[..., Any]](
    *, allocates: bool = False, reorders: bool = False, inline: bool = False
) -> Callable[[F], F]:
    """Compile a function with numba, cached on disk.

    A kernel that never ``allocates`` is spared reference counting, which costs an atomic operation for each array in
    each call. One that ``reorders`` may vectorise its sums; they are still the same in every call on one machine.
    One that is ``inline`` is copied into its callers, which spares a hot loop the passing of its arguments.
    """
    fastmath = {"contract", "reassoc"} if reorders else {"contract"}
    compile_ = numba.njit(
        cache=True, nogil=True, error_model="numpy", fastmath=fastmath, _nrt=allocates, forceinline=inline
    )
    return cast("Callable[[F], F]", compile_)


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger("cbrtext").warning("Compiling kernels for this machine; later runs load them from a cache.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("cbrtext"):
            _announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
