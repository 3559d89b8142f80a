"""The library itself, and how text, arrays and handles cross into it and back."""

import os
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _errors
from ._header import ffi as ffi

lib: Any = ffi.dlopen(str(Path(__file__).with_name("libbli.so")))
NULL = ffi.NULL

StrPath = str | os.PathLike[str]

ERRORS: dict[int, type[_errors.Error]] = {
    lib.BLI_ERROR_ARGUMENT: _errors.ArgumentError,
    lib.BLI_ERROR_INPUT: _errors.InputError,
    lib.BLI_ERROR_LIMIT: _errors.LimitError,
    lib.BLI_ERROR_IO: _errors.FileError,
    lib.BLI_ERROR_MODEL: _errors.ModelError,
    lib.BLI_ERROR_DEVICE: _errors.DeviceError,
    lib.BLI_ERROR_OUT_OF_MEMORY: _errors.OutOfMemoryError,
    lib.BLI_ERROR_NOT_FINITE: _errors.NotFiniteError,
    lib.BLI_ERROR_CANCELLED: _errors.CancelledError,
}


def invoke(function: Callable[..., int], *arguments: Any) -> None:
    """Calls a function whose last parameter is its error."""
    error = ffi.new("bli_error **")
    status = function(*arguments, error)
    if status != lib.BLI_OK:
        with ffi.gc(error[0], lib.bli_error_free) as owned:
            message = string(lib.bli_error_message(owned))
        raise ERRORS.get(status, _errors.Error)(message)


def outputs(function: Callable[..., int], *arguments: Any) -> list[Any]:
    """Calls a function that gives a handle's contents, and returns what it writes to its remaining parameters."""
    pointers = [ffi.new(parameter) for parameter in ffi.typeof(function).args[len(arguments) :]]
    status = function(*arguments, *pointers)
    if status != lib.BLI_OK:
        raise ERRORS.get(status, _errors.Error)("the library refused an index or a handle")
    return [pointer[0] for pointer in pointers]


def create(kind: str, make: Callable[[Any], object]) -> Any:
    """A new handle such as a bli_lexicon, which `make` writes to the place that it is given. Python frees it."""
    place = ffi.new(f"bli_{kind} **")
    try:
        make(place)
    finally:
        # Ctrl-C may arrive after the handle is made.
        handle = ffi.gc(place[0], getattr(lib, f"bli_{kind}_free"))
    return handle


class Resource:
    """An object that the library holds."""

    def __init__(self, handle: Any) -> None:
        self._owned = handle

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled; open or load it in each process")

    @classmethod
    def _of(cls, handle: Any) -> Self:
        resource = cls.__new__(cls)
        Resource.__init__(resource, handle)
        return resource

    @property
    def _handle(self) -> Any:
        """Whoever uses it holds a reference, so closing never frees it under a call."""
        handle = self._owned
        if handle is None:
            raise _errors.ArgumentError(f"the {type(self).__name__} is closed")
        return handle


class Closable(Resource):
    def close(self) -> None:
        """Frees the memory and threads once the calls in flight end, without waiting for the garbage collector."""
        self._owned = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def string(pointer: Any) -> str:
    return bytes(ffi.string(pointer)).decode()


def terminated(text: StrPath) -> Any:
    encoded = os.fspath(text).encode()
    if b"\0" in encoded:
        raise _errors.ArgumentError(f"{text!r} has a NUL character")
    return ffi.new("char[]", encoded)


def sized(text: StrPath) -> tuple[bytes, int]:
    encoded = os.fspath(text).encode()
    return encoded, len(encoded)


class Batch(NamedTuple):
    """A batch of text, as two arguments of a C function."""

    utf8: bytes
    offsets: Any


def check_texts(texts: Sequence[object]) -> None:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"item {index} is a {type(text).__name__}, not a str")


def batch(texts: Sequence[str]) -> Batch:
    check_texts(texts)
    encoded = [text.encode() for text in texts]
    return Batch(b"".join(encoded), offsets_of(encoded))


def offsets_of(lists: Sequence[Sequence[Any]]) -> Any:
    return ffi.new("size_t[]", list(accumulate(map(len, lists), initial=0)))


def copy_texts(count: int, utf8: Any, offsets: Any) -> list[str]:
    bounds = ffi.unpack(offsets, count + 1)
    whole = ffi.unpack(utf8, bounds[-1]) if bounds[-1] else b""
    return [whole[start:end].decode() for start, end in pairwise(bounds)]


def copy_array(pointer: Any, count: int, dtype: DTypeLike) -> NDArray[Any]:
    array = np.empty(count, dtype)
    if count:
        ffi.memmove(array.view(np.uint8), pointer, array.nbytes)
    return array


def floats(array: NDArray[np.float32]) -> Any:
    return ffi.from_buffer("float[]", array)
