"""Word links."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from ._call import Call, number_of, with_default_model
from ._errors import ArgumentError
from ._inputs import sides_of
from ._native import NULL, Resource, StrPath, batch, create, ffi, invoke, lib, offsets_of, outputs
from ._options import Options
from ._spans import SPAN, Span, from_bytes, of_tokens, to_bytes
from ._trained import TrainedAligner

Sentence = str | Sequence[str]
"""Raw text, or your own tokens."""

LINK = struct.Struct("IIf")


class Link(NamedTuple):
    """The indices of a source word and of the target word that translates it, and a score from 0 to 1."""

    source: int
    target: int
    score: float


# Link._make, without its Python frame.
as_link = partial(tuple.__new__, Link)


@dataclass(frozen=True)
class Alignment:
    """One sentence pair. As a string, it is a line of i-j links."""

    source: str
    target: str
    similarities: NDArray[np.float32] | None = field(compare=False)
    """With `keep_similarities`, the cosines of source words (rows) with target words."""
    is_done: bool
    """False for a pair that `keep_going` passed over, because it is too long."""
    # C's structs. Most callers read only some, and making objects of all can take longer than aligning.
    _links: bytes
    _source_spans: bytes
    _target_spans: bytes

    @cached_property
    def links(self) -> list[Link]:
        return list(map(as_link, LINK.iter_unpack(self._links)))

    @cached_property
    def source_spans(self) -> list[Span]:
        return from_bytes(self.source, self._source_spans)

    @cached_property
    def target_spans(self) -> list[Span]:
        return from_bytes(self.target, self._target_spans)

    @property
    def source_words(self) -> list[str]:
        return [self.source[start:end] for start, end in self.source_spans]

    @property
    def target_words(self) -> list[str]:
        return [self.target[start:end] for start, end in self.target_spans]

    @property
    def word_pairs(self) -> list[tuple[str, str]]:
        sources, targets = self.source_words, self.target_words
        return [(sources[link.source], targets[link.target]) for link in self.links]

    def __repr__(self) -> str:
        return f"<bli.Alignment {self.word_pairs}>"

    def __str__(self) -> str:
        return " ".join([f"{source}-{target}" for source, target, _ in LINK.iter_unpack(self._links)])


def copy_list(batch_of_lists: list[Any], index: int) -> bytes:
    items, offsets = batch_of_lists
    return bytes(ffi.buffer(items[offsets[index] : offsets[index + 1]]))


class Alignments(Resource, Sequence[Alignment]):
    """The result of `align`."""

    def __init__(self, handle: Any, texts: list[list[str]], statuses: Any) -> None:
        super().__init__(handle)
        self._texts, self._statuses = texts, statuses
        self._links = outputs(lib.bli_alignments_links, handle)[1:]
        self._words = [outputs(lib.bli_alignments_words, handle, side) for side in (0, 1)]
        self._similarities = outputs(lib.bli_alignments_similarities, handle)

    def __len__(self) -> int:
        return len(self._texts[0])

    @overload
    def __getitem__(self, index: int) -> Alignment: ...
    @overload
    def __getitem__(self, index: slice) -> list[Alignment]: ...
    def __getitem__(self, index: int | slice) -> Alignment | list[Alignment]:
        indices = range(len(self))
        return list(map(self._pair, indices[index])) if isinstance(index, slice) else self._pair(indices[index])

    def __repr__(self) -> str:
        return f"<bli.Alignments of {len(self)} pairs>"

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as a list of its pairs."""
        return list, (list(self),)

    def _pair(self, index: int) -> Alignment:
        sources, targets = copy_list(self._words[0], index), copy_list(self._words[1], index)
        similarities = None
        if cosines := copy_list(self._similarities, index):
            similarities = np.frombuffer(bytearray(cosines), np.float32).reshape(len(sources) // SPAN.size, -1)
        is_done = self._statuses == NULL or self._statuses[index] < lib.BLI_ITEM_INVALID
        texts = self._texts[0][index], self._texts[1][index]
        return Alignment(*texts, similarities, is_done, copy_list(self._links, index), sources, targets)

    def project(self, spans: Iterable[Iterable[tuple[int, int]]]) -> list[list[Span]]:
        """For each pair, where these spans of its source, such as names, lie in its target. None is lost."""
        given = [list(of_pair) for of_pair in spans]
        if len(given) != len(self):
            raise ArgumentError(f"there are {len(self)} pairs, but {len(given)} lists of spans")
        flat, offsets = spans_batch(list(map(to_bytes, self._texts[0], given)))
        projected = ffi.new("bli_span[]", len(flat))
        statuses = NULL if self._statuses == NULL else ffi.new("bli_item_status[]", len(self))
        invoke(lib.bli_alignments_project, self._handle, flat, offsets, projected, statuses)
        return [from_bytes(text, copy_list([projected, offsets], index)) for index, text in enumerate(self._texts[1])]

    def trained_aligner(self) -> TrainedAligner:
        """What the mlp or fast-align aligner learned from these pairs."""
        function = lib.bli_alignments_trained_aligner
        return TrainedAligner(create("trained_aligner", lambda out: invoke(function, self._handle, out)))


def spans_batch(spans: list[list[tuple[int, int]]]) -> tuple[Any, Any]:
    return ffi.new("bli_span[]", list(chain.from_iterable(spans))), offsets_of(spans)


def align(
    source: StrPath | Iterable[Sentence] | Iterable[tuple[Sentence, Sentence]],
    target: StrPath | Iterable[Sentence] | None = None,
    **options: Unpack[Options],
) -> Alignments:
    """Links the words of sentence pairs. Text is split by Unicode's rules, or with `words="spaces"` at spaces."""
    if "method" in options:
        raise TypeError("the command's --method is the option 'aligner'")
    given = with_default_model(options)
    sides = list(sides_of(source, target, given))
    count, words = len(sides[0]), number_of("words", given.pop("words", None) or "raw")
    statuses = ffi.new("bli_item_status[]", count) if given.get("keep_going") else NULL
    call = Call(given)
    if not count or not isinstance(sides[0][0], list | tuple | np.ndarray):
        texts = *batch(sides[0]), *batch(sides[1]), count, words
        handle = call.create("alignments", lib.bli_model_align, call.model, *texts, statuses=statuses)
        return Alignments(handle, sides, statuses)
    if any(isinstance(sentence, str) for side in sides for sentence in side):
        raise ArgumentError("either all sentences are lists of tokens, or none is")
    joined = [[" ".join(tokens) for tokens in side] for side in sides]
    source_words, target_words = (spans_batch(list(map(of_tokens, side))) for side in sides)
    tokens = *batch(joined[0]), *source_words, *batch(joined[1]), *target_words, count
    handle = call.create("alignments", lib.bli_model_align_words, call.model, *tokens, statuses=statuses)
    return Alignments(handle, joined, statuses)


def align_pair(source: Sentence, target: Sentence, **options: Unpack[Options]) -> Alignment:
    """Links the words of one sentence and its translation."""
    return align([source], [target], **options)[0]
