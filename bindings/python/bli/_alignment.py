"""Word links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, NamedTuple, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from ._call import Call, number_of, with_default_model
from ._errors import ArgumentError
from ._inputs import sides_of
from ._native import NULL, Resource, StrPath, batch, copy_array, create, ffi, invoke, lib, offsets_of, outputs
from ._options import Options
from ._spans import Span, from_bytes, of_tokens, to_bytes
from ._trained import TrainedAligner

Sentence = str | Sequence[str]
"""Raw text, or your own tokens."""

LINK = np.dtype([("source", np.uint32), ("target", np.uint32), ("score", np.float32)])


class Link(NamedTuple):
    """The indices of a source word and of the target word that translates it, and a score from 0 to 1."""

    source: int
    target: int
    score: float


@dataclass(frozen=True, slots=True)
class Alignment:
    """One sentence pair. As a string, it is a line of i-j links."""

    source: str
    target: str
    source_spans: list[Span]
    target_spans: list[Span]
    links: list[Link]
    similarities: NDArray[np.float32] | None
    """With `keep_similarities`, the cosines of source words (rows) with target words."""
    is_done: bool
    """False for a pair that `keep_going` passed over, because it is too long."""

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

    def __str__(self) -> str:
        return " ".join(f"{link.source}-{link.target}" for link in self.links)


def copy_list(items: Any, offsets: Any, index: int, dtype: Any, width: int = 1) -> NDArray[Any]:
    """One list of a batch, whose items have `width` values each."""
    return copy_array(items + offsets[index], width * (offsets[index + 1] - offsets[index]), dtype)


class Alignments(Resource, Sequence[Alignment]):
    """The result of `align`. A pair becomes Python objects only when it is read."""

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

    def _spans(self, index: int, side: int) -> list[Span]:
        words, offsets = self._words[side]
        return from_bytes(self._texts[side][index], copy_list(words, offsets, index, np.uint32, 2).reshape(-1, 2))

    def _pair(self, index: int) -> Alignment:
        sources, targets = self._spans(index, 0), self._spans(index, 1)
        links = list(map(Link._make, copy_list(self._links[0], self._links[1], index, LINK).tolist()))
        cosines = copy_list(self._similarities[0], self._similarities[1], index, np.float32)
        similarities = cosines.reshape(len(sources), len(targets)) if cosines.size else None
        is_done = self._statuses == NULL or self._statuses[index] < lib.BLI_ITEM_INVALID
        return Alignment(self._texts[0][index], self._texts[1][index], sources, targets, links, similarities, is_done)

    def project(self, spans: Iterable[Iterable[tuple[int, int]]]) -> list[list[Span]]:
        """For each pair, where these spans of its source, such as names, lie in its target. None is lost."""
        given = [list(of_pair) for of_pair in spans]
        if len(given) != len(self):
            raise ArgumentError(f"there are {len(self)} pairs, but {len(given)} lists of spans")
        flat, offsets = spans_batch(list(map(to_bytes, self._texts[0], given)))
        projected = ffi.new("bli_span[]", len(flat))
        statuses = NULL if self._statuses == NULL else ffi.new("bli_item_status[]", len(self))
        invoke(lib.bli_alignments_project, self._handle, flat, offsets, projected, statuses)
        rows = copy_array(projected, 2 * len(flat), np.uint32).reshape(-1, 2)
        bounds = zip(self._texts[1], pairwise(offsets), strict=True)
        return [from_bytes(target, rows[start:end]) for target, (start, end) in bounds]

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
    given = with_default_model(options)
    sides = list(sides_of(source, target, given))
    count, words = len(sides[0]), number_of("words", given.pop("words", None) or "raw")
    statuses = ffi.new("bli_item_status[]", count) if given.get("keep_going") else NULL
    call = Call(given)
    if not count or not isinstance(sides[0][0], list | tuple):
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
