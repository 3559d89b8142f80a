"""The part of libbli's C interface that the benchmarks time, through ctypes."""

import ctypes
from ctypes import POINTER, Structure, byref, c_char_p, c_float, c_size_t, c_uint32, c_void_p
from itertools import accumulate
from typing import Any

import numpy as np

DEVICES = ["auto", "cpu", "cuda"]
PRECISIONS = ["auto", "f32", "int8", "f16", "fp8"]
RETRIEVALS = ["max", "intersect", "forward", "backward"]
ALIGNERS = ["default", "argmax", "itermax", "softmax"]
WORDS_SPACES = 1


class ModelOptions(Structure):
    _fields_ = [("struct_size", c_size_t)] + [(name, c_uint32) for name in ("device", "index", "precision", "threads")]


class Options(Structure):
    """The start of bli_options; the library takes the rest as defaults."""

    _fields_ = (
        [("struct_size", c_size_t)]
        + [(name, c_uint32) for name in ("neighbours", "margin", "retrieval", "has_threshold")]
        + [(name, c_float) for name in ("threshold", "keep_share")]
        + [(name, c_uint32) for name in ("aligner", "level", "first_layer", "layer_count")]
    )


def batch(texts: list[str]) -> tuple[bytes, Any]:
    encoded = [text.encode() for text in texts]
    return b"".join(encoded), (c_size_t * (len(texts) + 1))(0, *accumulate(map(len, encoded)))


def address(array: np.ndarray) -> c_void_p:
    return c_void_p(array.ctypes.data)


class Model:
    def __init__(self, library: str, name: str, device: str, precision: str, threads: int) -> None:
        self.library = ctypes.CDLL(library)
        self.library.bli_error_message.restype = c_char_p
        self.handle, self.dimension, path = c_void_p(), c_size_t(), name.encode()
        size = ctypes.sizeof(ModelOptions)
        options = ModelOptions(size, DEVICES.index(device), 0, PRECISIONS.index(precision), threads)
        self.call("bli_model_open", path, c_size_t(len(path)), byref(options), None, byref(self.handle))
        self.library.bli_model_describe(self.handle, byref(self.dimension), None, None)

    def call(self, function: str, *arguments: Any) -> None:
        error = c_void_p()
        if getattr(self.library, function)(*arguments, byref(error)):
            raise RuntimeError(self.library.bli_error_message(error).decode())

    def embed(self, sentences: list[str]) -> np.ndarray:
        out = np.empty((len(sentences), self.dimension.value), np.float32)
        texts = *batch(sentences), c_size_t(len(sentences))
        self.call("bli_model_embed", self.handle, *texts, None, address(out), c_size_t(out.size), None)
        return out

    def mine(self, source: np.ndarray, target: np.ndarray, retrieval: str) -> list[np.ndarray]:
        """Sources, targets and scores of all pairs, whatever they score."""
        options = Options(ctypes.sizeof(Options), retrieval=RETRIEVALS.index(retrieval), has_threshold=1)
        sides = address(source), c_size_t(len(source)), address(target), c_size_t(len(target))
        pairs, count, width = c_void_p(), c_size_t(), c_size_t(source.shape[1])
        self.call("bli_model_mine_vectors", self.handle, *sides, width, byref(options), None, byref(pairs))
        columns: list[Any] = [POINTER(c_size_t)(), POINTER(c_size_t)(), POINTER(c_float)()]
        self.library.bli_pairs_get(pairs, byref(count), *map(byref, columns))
        result = [np.ctypeslib.as_array(column, (count.value,)).copy() for column in columns]
        self.library.bli_pairs_free(pairs)
        return result

    def align(self, pairs: list[list[str]], aligner: str, layer: int) -> list[list[tuple[int, int]]]:
        options = Options(ctypes.sizeof(Options), aligner=ALIGNERS.index(aligner), first_layer=layer, layer_count=1)
        texts = *batch([pair[0] for pair in pairs]), *batch([pair[1] for pair in pairs]), c_size_t(len(pairs))
        result, links, offsets = c_void_p(), POINTER(c_uint32)(), POINTER(c_size_t)()
        self.call("bli_model_align", self.handle, *texts, WORDS_SPACES, byref(options), None, byref(result), None)
        self.library.bli_alignments_links(result, None, byref(links), byref(offsets))
        cells = [(links[3 * link], links[3 * link + 1]) for link in range(offsets[len(pairs)])]
        per_pair = [cells[offsets[pair] : offsets[pair + 1]] for pair in range(len(pairs))]
        self.library.bli_alignments_free(result)
        return per_pair
