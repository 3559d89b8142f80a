"""Bilingual lexicons, termbases, bitext mining, and word and sentence alignment.

    lexicon = bli.induce("de.txt", "en.txt")

Each command of `bli` is a function, with its flags as keywords. A str is a path, and text goes in a list.
A function opens its model anew at each call, unless it is given a `Model`.
"""

from . import _native
from ._alignment import Alignment, Alignments, Link, align, align_pair
from ._control import Progress
from ._errors import (
    ArgumentError,
    CancelledError,
    DeviceError,
    Error,
    FileError,
    InputError,
    LimitError,
    ModelError,
    NotFiniteError,
    OutOfMemoryError,
)
from ._files import evaluate, fetch_model, run
from ._induction import convert, induce, lexicon, terms, vectors_lexicon
from ._inputs import Bitext, read_bitext, read_corpus
from ._lexicon import Concept, Context, Entry, Features, Lexicon
from ._machine import Device, build_has, devices
from ._memories import (
    Filtered,
    Rejection,
    SentencePair,
    Tagged,
    Violation,
    align_sentences,
    check,
    filter,
    project,
    project_pair,
)
from ._model import Model
from ._options import FileOptions, ModelOptions, Options
from ._report import Note, Report
from ._sentences import MinedPairs, embed, mine, mine_vectors, score
from ._spans import Span
from ._trained import Filter, TrainedAligner
from ._translation import Translator, smt_score, smt_translate, translate

__version__: str = _native.string(_native.lib.bli_version())

__all__ = [
    "Alignment",
    "Alignments",
    "ArgumentError",
    "Bitext",
    "CancelledError",
    "Concept",
    "Context",
    "Device",
    "DeviceError",
    "Entry",
    "Error",
    "Features",
    "FileError",
    "FileOptions",
    "Filter",
    "Filtered",
    "InputError",
    "Lexicon",
    "LimitError",
    "Link",
    "MinedPairs",
    "Model",
    "ModelError",
    "ModelOptions",
    "NotFiniteError",
    "Note",
    "Options",
    "OutOfMemoryError",
    "Progress",
    "Rejection",
    "Report",
    "SentencePair",
    "Span",
    "Tagged",
    "TrainedAligner",
    "Translator",
    "Violation",
    "align",
    "align_pair",
    "align_sentences",
    "build_has",
    "check",
    "convert",
    "devices",
    "embed",
    "evaluate",
    "fetch_model",
    "filter",
    "induce",
    "lexicon",
    "mine",
    "mine_vectors",
    "project",
    "project_pair",
    "read_bitext",
    "read_corpus",
    "run",
    "score",
    "smt_score",
    "smt_translate",
    "terms",
    "translate",
    "vectors_lexicon",
]
