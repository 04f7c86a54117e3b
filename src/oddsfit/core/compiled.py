"""How kernels are compiled: without the GIL, cached on disk, and with methods on plain records."""

import contextlib
import functools
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload_method, register_jitable
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Interface = TypeVar("Interface")

# Multiplying and adding may fuse. Nothing else is relaxed, so NaN and infinity still propagate.
_OPTIONS = {"fastmath": {"contract"}, "error_model": "numpy", "no_cfunc_wrapper": True}
# Reference counts are atomic, and threads that share an array would queue for its count.
_BORROWING = {**_OPTIONS, "_nrt": False}
_INLINED = {**_BORROWING, "forceinline": True}

# numba notices edits only in a kernel's own file, so the files that it calls name the cache.
_SHARED_SOURCES = (
    "core/compiled.py",
    "core/simd.py",
    "likelihoods/kernels.py",
    "matrices/kernels/*.py",
)
_PACKAGE = Path(__file__).parents[1]
_FINGERPRINT = zlib.crc32(
    b"".join(path.read_bytes() for glob in _SHARED_SOURCES for path in sorted(_PACKAGE.glob(glob)))
)


def _compiled(function: Function, options: dict[str, Any]) -> Function:
    function.__qualname__ += f"_{_FINGERPRINT:08x}"
    dispatcher = numba.njit(nogil=True, **options)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in each process.
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It works in its caller's arrays and makes none."""
    return _compiled(function, _BORROWING)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that Python calls, and that makes arrays of its own."""
    return _compiled(function, _OPTIONS)


def subroutine(function: Function) -> Function:
    """Let kernels call a function."""
    return cast(Function, register_jitable(**_INLINED)(function))


def compiled_methods(protocol: Interface) -> Interface:
    """Let kernels call a protocol's methods on any NamedTuple that has them.

    The method is chosen when the kernel is compiled, and, unlike a jitclass's, it is cached.
    """

    def expose(name: str, stub: Callable[..., Any]) -> None:
        @functools.wraps(stub)
        def choose(record: Any, *_: Any) -> Any:
            return getattr(record.instance_class, name, None)

        overload_method(numba.types.BaseNamedTuple, name, jit_options=_INLINED, strict=False)(
            choose
        )

    for name, stub in vars(protocol).items():
        if not name.startswith("_"):
            expose(name, stub)
    return protocol


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only view: numba would compile twice for writable and read-only input."""
    view = array.view()
    view.setflags(write=False)
    return view


# Stands for weights or an offset that were not given, without a second compilation.
ABSENT = frozen(np.empty(0))
