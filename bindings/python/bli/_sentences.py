"""Sentence vectors, and the sentences that translate each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._call import OF_THE_CALL, Call, number_of, with_default_model
from ._control import Control
from ._errors import ArgumentError
from ._inputs import Pairs, Text, lines_of, sides_of
from ._native import NULL, Resource, batch, copy_array, floats, lib, outputs, sized
from ._options import ModelOptions, Options

LANGUAGES = ("source_language", "target_language")


@dataclass(frozen=True, slots=True)
class MinedPairs:
    """Best first. The indices are into the two inputs, from 0. Iterating gives (source, target, score)."""

    sources: NDArray[np.int64]
    targets: NDArray[np.int64]
    scores: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[tuple[int, int, float]]:
        return zip(self.sources.tolist(), self.targets.tolist(), self.scores.tolist(), strict=True)


def open_handle(kind: str, name: Any, options: Mapping[str, Any]) -> Any:
    """Opens a "model" or a "translator"."""
    return Call(options, "bli_model_options").create(kind, getattr(lib, f"bli_{kind}_open"), *sized(name or ""))


def for_opening(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in ModelOptions.__annotations__ if name in options and name != "on_report"}


def embed(text: Text, **options: Unpack[Options]) -> NDArray[np.float32]:
    """A row of unit length for each sentence."""
    sentences, model = lines_of(text, options), options.get("model")
    call = Call(options)
    if not isinstance(model, Resource):
        call.model = open_handle("model", model, for_opening(options))
    elif settled := for_opening(options).keys() - {*Control.__annotations__, *OF_THE_CALL, *LANGUAGES}:
        raise ArgumentError(f"`{min(settled)}` has no effect here: the model is open already")
    only_target = options.get("target_language") and not options.get("source_language")
    side = number_of("side", options.get("side") or ("target" if only_target else "source"))
    dimension, _, _ = outputs(lib.bli_model_describe, call.model)
    vectors = np.empty((len(sentences), dimension), np.float32)
    texts = *batch(sentences), len(sentences)
    call.run(lib.bli_model_embed_side, call.model, *texts, side, call.control, floats(vectors), vectors.size, NULL)
    return vectors


def copy_pairs(handle: Any) -> MinedPairs:
    count, sources, targets, scores = outputs(lib.bli_pairs_get, handle)
    indices = [copy_array(side, count, np.uintp).astype(np.int64) for side in (sources, targets)]
    return MinedPairs(indices[0], indices[1], copy_array(scores, count, np.float32))


def mine(source: Text, target: Text, **options: Unpack[Options]) -> MinedPairs:
    """The sentences of two corpora that translate each other."""
    sources, targets = lines_of(source, options), lines_of(target, options)
    call = Call(with_default_model(options))
    texts = *batch(sources), len(sources), *batch(targets), len(targets)
    return copy_pairs(call.create("pairs", lib.bli_model_mine, call.model, *texts))


def mine_vectors(source: ArrayLike, target: ArrayLike, **options: Unpack[Options]) -> MinedPairs:
    """The same from sentence vectors of any origin, a row for each sentence. It opens no model."""
    sources, targets = (np.ascontiguousarray(side, np.float32) for side in (source, target))
    if sources.ndim != 2 or sources.shape[1:] != targets.shape[1:]:
        raise ArgumentError(
            f"the shapes {sources.shape} and {targets.shape} are not those of two matrices of one width"
        )
    call = Call(options)
    vectors = floats(sources), len(sources), floats(targets), len(targets), sources.shape[1]
    return copy_pairs(call.create("pairs", lib.bli_model_mine_vectors, call.model, *vectors))


def score(source: Pairs, target: Text | None = None, **options: Unpack[Options]) -> NDArray[np.float32]:
    """The margin score of each given pair, against all sentences of the other side."""
    given = with_default_model(options)
    sources, targets = sides_of(source, target, given)
    call, scores = Call(given), np.empty(len(sources), np.float32)
    texts = *batch(sources), *batch(targets), len(sources)
    call.run(lib.bli_model_score, call.model, *texts, call.options, call.control, floats(scores), NULL)
    return scores
