# Code generated from src/api by tests/generated. DO NOT EDIT.

from typing import Literal

DEFAULT_MODEL = "sentence-transformers/LaBSE"

Stage = Literal[
    "download",
    "load",
    "embed",
    "search",
    "align",
    "count",
    "train",
    "rank",
    "translate",
    "map",
    "index",
    "read",
    "write",
]
NoteKind = Literal[
    "advice",
    "skipped",
    "cut",
    "device",
    "warning",
]
Request = Literal[
    "induce",
    "lexicon",
    "align",
    "mine",
    "score",
    "embed",
    "translate",
    "vectors train",
    "vectors map",
    "vectors joint",
    "vectors lexicon",
    "smt train",
    "smt translate",
    "smt score",
    "eval align",
    "eval mine",
    "eval lexicon",
    "eval analogy",
    "eval bleu",
    "model fetch",
    "model export",
    "terms",
    "convert",
    "check",
    "align-sentences",
    "filter",
    "project",
]
Margin = Literal[
    "ratio",
    "distance",
    "absolute",
]
Retrieval = Literal[
    "max",
    "intersect",
    "forward",
    "backward",
]
Aligner = Literal[
    "context",
    "argmax",
    "itermax",
    "match",
    "softmax",
    "mlp",
    "fast-align",
]
Level = Literal[
    "subword",
    "word",
]
Symmetrization = Literal[
    "grow-diag-final-and",
    "grow-diag-final",
    "grow-diag",
    "intersect",
    "union",
    "forward",
    "reverse",
]
Preset = Literal[
    "best",
    "paper",
]
Method = Literal[
    "mine",
    "generate",
    "both",
    "map",
    "joint",
    "joint-sentid",
]
Device = Literal[
    "auto",
    "cpu",
    "cuda",
]
Precision = Literal[
    "auto",
    "f32",
    "int8",
    "f16",
    "fp8",
]
BitextFormat = Literal[
    "lines",
    "csv",
    "po",
    "xml",
]
Words = Literal[
    "raw",
    "spaces",
]
Side = Literal[
    "source",
    "target",
]
LexiconFormat = Literal[
    "tsv",
    "muse",
    "csv",
    "jsonl",
    "tbx",
    "html",
    "marian",
    "marian-reverse",
]
PairFormat = Literal[
    "tsv",
    "csv",
    "tmx",
]
JointMethod = Literal[
    "bivec",
    "sentid",
]
VectorRetrieval = Literal[
    "csls",
    "frequency",
    "nearest",
]
Pooling = Literal[
    "mean",
    "cls",
    "max",
    "last",
]

STAGES: dict[int, Stage] = {
    1: "download",
    2: "load",
    3: "embed",
    4: "search",
    5: "align",
    6: "count",
    7: "train",
    8: "rank",
    9: "translate",
    10: "map",
    11: "index",
    12: "read",
    13: "write",
}
NOTE_KINDS: dict[int, NoteKind] = {
    0: "advice",
    1: "skipped",
    2: "cut",
    3: "device",
    4: "warning",
}
OPTIONS_BY_FLAG = {
    "beam": "decoder_beam",
    "dim": "vector_width",
    "format": "lexicon_format",
    "input_format": "bitext_format",
    "k": "neighbours",
    "keep": "keep_share",
    "layer": "first_layer",
    "memory": "memory_limit",
    "report": "report_page",
    "retrieval": "vector_retrieval",
    "scores": "link_scores",
    "seed_lexicon": "seed_lexicon_file",
    "show": "draw_links",
    "source_lang": "source_language",
    "symmetrize": "symmetrization",
    "table": "phrase_table",
    "target_lang": "target_language",
    "tokenised": "words",
    "translator": "translator_model",
}
CHOICES: dict[str, dict[str, int]] = {
    "request": {
        "induce": 1,
        "lexicon": 2,
        "align": 3,
        "mine": 4,
        "score": 5,
        "embed": 6,
        "translate": 7,
        "vectors train": 8,
        "vectors map": 9,
        "vectors joint": 10,
        "vectors lexicon": 11,
        "smt train": 12,
        "smt translate": 13,
        "smt score": 14,
        "eval align": 15,
        "eval mine": 16,
        "eval lexicon": 17,
        "eval analogy": 18,
        "eval bleu": 19,
        "model fetch": 20,
        "model export": 21,
        "terms": 22,
        "convert": 23,
        "check": 24,
        "align-sentences": 25,
        "filter": 26,
        "project": 27,
    },
    "margin": {
        "ratio": 0,
        "distance": 1,
        "absolute": 2,
    },
    "retrieval": {
        "max": 0,
        "intersect": 1,
        "forward": 2,
        "backward": 3,
    },
    "aligner": {
        "context": 4,
        "argmax": 1,
        "itermax": 2,
        "match": 5,
        "softmax": 3,
        "mlp": 6,
        "fast-align": 7,
    },
    "level": {
        "subword": 0,
        "word": 1,
    },
    "symmetrization": {
        "grow-diag-final-and": 0,
        "grow-diag-final": 1,
        "grow-diag": 2,
        "intersect": 3,
        "union": 4,
        "forward": 5,
        "reverse": 6,
    },
    "preset": {
        "best": 0,
        "paper": 1,
    },
    "method": {
        "mine": 0,
        "generate": 1,
        "both": 2,
        "map": 3,
        "joint": 4,
        "joint-sentid": 5,
    },
    "device": {
        "auto": 0,
        "cpu": 1,
        "cuda": 2,
    },
    "precision": {
        "auto": 0,
        "f32": 1,
        "int8": 2,
        "f16": 3,
        "fp8": 4,
    },
    "bitext_format": {
        "lines": 1,
        "csv": 2,
        "po": 3,
        "xml": 4,
    },
    "words": {
        "raw": 0,
        "spaces": 1,
    },
    "side": {
        "source": 0,
        "target": 1,
    },
    "lexicon_format": {
        "tsv": 1,
        "muse": 2,
        "csv": 3,
        "jsonl": 4,
        "tbx": 5,
        "html": 6,
        "marian": 7,
        "marian-reverse": 8,
    },
    "pair_format": {
        "tsv": 1,
        "csv": 2,
        "tmx": 3,
    },
    "joint_method": {
        "bivec": 0,
        "sentid": 1,
    },
    "vector_retrieval": {
        "csls": 0,
        "frequency": 1,
        "nearest": 2,
    },
    "pooling": {
        "mean": 0,
        "cls": 1,
        "max": 2,
        "last": 3,
    },
}
