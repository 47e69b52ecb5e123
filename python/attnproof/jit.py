"""Compiling with numba, through a cache that may be unwritable or damaged."""

# mypy: disable-error-code="no-untyped-call"

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _OptionalCache(FunctionCache):
    """The cache only saves time, so no fault of it may stop a run."""

    def load_overload(self, signature: object, context: object) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            # Unpickling a damaged file can raise anything. An empty index lets it be rewritten.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


def compiled(function: _Function) -> _Function:
    """The function in machine code, which releases the GIL and divides by zero as numpy does."""
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    # This is what `cache=True` does. It raises if no folder can be written.
    with suppress(RuntimeError, OSError):
        dispatcher._cache = _OptionalCache(function)
    return cast(_Function, dispatcher)


def inlined(function: _Function) -> _Function:
    """A function that is compiled into each of its compiled callers."""
    return cast(_Function, numba.njit(inline="always", error_model="numpy")(function))


def borrowing(function: _Function) -> _Function:
    """A function for compiled callers that makes no array, and so need not count references to
    those it is given. In a short loop that counting can cost as much as the work."""
    options: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
    return cast(_Function, numba.njit(**options)(function))
