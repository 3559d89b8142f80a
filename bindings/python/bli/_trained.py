"""What a run has learned, to keep and use again."""

from typing import Self

from ._native import Resource, StrPath, create, invoke, lib, sized


class TrainedAligner(Resource):
    """What the mlp or fast-align aligner has learned. Give it as `trained_aligner`."""

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(create("trained_aligner", lambda out: invoke(lib.bli_trained_aligner_load, *sized(path), out)))

    def save(self, path: StrPath) -> None:
        invoke(lib.bli_trained_aligner_save, self._handle, *sized(path))


class Filter(Resource):
    """A classifier of lexicon entries that was trained on a seed lexicon. Give it as `filter`."""

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(create("filter", lambda out: invoke(lib.bli_filter_load, *sized(path), out)))

    def save(self, path: StrPath) -> None:
        invoke(lib.bli_filter_save, self._handle, *sized(path))
