"""Between the library's byte offsets and Python's string indices."""

import struct
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import ArgumentError

SPAN = struct.Struct("II")


class Span(NamedTuple):
    """`text[span.start : span.end]`."""

    start: int
    end: int


def character_starts(text: str) -> NDArray[np.intp]:
    """The byte offset of each character, and then the length."""
    encoded = np.frombuffer(text.encode() + b" ", np.uint8)
    return np.flatnonzero(encoded & 0xC0 != 0x80)


def from_bytes(text: str, spans: bytes) -> list[Span]:
    """`spans` is an array of bli_span."""
    if not text.isascii():
        spans = character_starts(text).searchsorted(np.frombuffer(spans, np.uint32)).astype(np.uint32).tobytes()
    return list(map(Span._make, SPAN.iter_unpack(spans)))


def to_bytes(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    starts = character_starts(text).tolist()
    for start, end in spans:
        if not 0 <= start <= end <= len(text):
            raise ArgumentError(f"the span ({start}, {end}) does not lie in a text of {len(text)} characters")
    return [(starts[start], starts[end]) for start, end in spans]


def of_tokens(tokens: list[str]) -> list[tuple[int, int]]:
    """The bytes of each token, once they are joined by spaces."""
    lengths = [len(token.encode()) for token in tokens]
    starts = accumulate((length + 1 for length in lengths), initial=0)
    return [(start, start + length) for start, length in zip(starts, lengths, strict=False)]
