"""A bilingual dictionary, and what is known of its entries."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self, Unpack, overload

import numpy as np

from ._call import Struct, load, number_of
from ._choices import Side
from ._inputs import unzipped
from ._native import (
    Resource,
    StrPath,
    batch,
    copy_array,
    copy_texts,
    create,
    ffi,
    invoke,
    lib,
    outputs,
    sized,
    string,
)
from ._options import FileOptions
from ._report import Note
from ._spans import SPAN, Span, from_bytes
from ._trained import Filter


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    target: str
    score: float
    count: int
    """How often the two were linked in sentence pairs."""
    index: int
    """Its place in its lexicon."""


@dataclass(frozen=True, slots=True)
class Features:
    """What an entry's score rests on. bli_features in bli.h explains each."""

    source_count: int
    target_count: int
    one_to_one: int
    together: int
    cosine: float
    spelling: float


@dataclass(frozen=True, slots=True)
class Context:
    """A sentence, the place of an entry's word in it, and the id of its segment."""

    sentence: str
    span: Span
    id: str


@dataclass(frozen=True, slots=True)
class Concept:
    """An entry of a termbase. The variants and the other translations have their counts."""

    entry: Entry
    kind: str
    source_variants: dict[str, int]
    target_variants: dict[str, int]
    other_translations: dict[str, int]


class Lexicon(Resource, Sequence[Entry]):
    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        """A lexicon of given entries, such as a seed lexicon or a glossary."""
        sources, targets = unzipped(pairs)
        texts = *batch(sources), *batch(targets), len(sources)
        super().__init__(create("lexicon", lambda out: invoke(lib.bli_lexicon_new, *texts, out)))

    @classmethod
    def load(cls, path: StrPath, **options: Unpack[FileOptions]) -> Self:
        """Reads any format that libbli writes, a MUSE dictionary, a TBX termbase or a spreadsheet's export."""
        lexicon = cls._of(load("lexicon", lib.bli_lexicon_load_with, path, options))
        for text in copy_texts(*outputs(lib.bli_lexicon_notes, lexicon._handle)):
            Note("skipped", text).log()
        return lexicon

    def save(self, path: StrPath, *, source_language: str | None = None, target_language: str | None = None) -> None:
        """The format follows the extension: .tsv, .csv, .jsonl, .tbx, .html, .muse, .s2t or .t2s."""
        struct = Struct("bli_file_options", {"source_language": source_language, "target_language": target_language})
        invoke(lib.bli_lexicon_save_with, self._handle, *sized(path), struct.pointer)

    @cached_property
    def _entries(self) -> list[Entry]:
        count, scores, links, _ = outputs(lib.bli_lexicon_entries, self._handle)
        words = [copy_texts(count, *outputs(lib.bli_lexicon_words, self._handle, side)) for side in (0, 1)]
        figures = copy_array(scores, count, np.float32).tolist(), copy_array(links, count, np.uint64).tolist()
        return list(map(Entry, *words, *figures, range(count)))

    def __len__(self) -> int:
        return int(outputs(lib.bli_lexicon_entries, self._handle)[0])

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        return self._entries[index]

    def __repr__(self) -> str:
        return f"<bli.Lexicon of {len(self)} entries>"

    def __contains__(self, item: object) -> bool:
        """An entry, or a source word."""
        return bool(self.lookup(item)) if isinstance(item, str) else item in self._entries

    def _as_json_lines(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "lexicon.jsonl"))
            return path.read_bytes()

    @classmethod
    def _from_json_lines(cls, lines: bytes) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "lexicon.jsonl")).write_bytes(lines)
            return cls.load(path)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle has what a JSON Lines file has, whose scores are rounded."""
        return self._from_json_lines, (self._as_json_lines(),)

    @property
    def languages(self) -> tuple[str, str]:
        """Tags such as "de". One that is not known is empty."""
        source, target = map(string, outputs(lib.bli_lexicon_languages, self._handle))
        return source, target

    def lookup(self, word: str, side: Side = "source") -> list[Entry]:
        """A word's entries, best first, whatever its case. An unknown word has none."""
        count, indices = outputs(lib.bli_lexicon_lookup_side, self._handle, number_of("side", side), *sized(word))
        return [self[indices[place]] for place in range(count)]

    def _index_of(self, entry: Entry) -> int:
        if not isinstance(entry, Entry):
            raise TypeError(f"expected an Entry, such as lexicon[0], not a {type(entry).__name__}")
        if entry.index >= len(self) or self[entry.index] != entry:
            raise ValueError(f"{entry} is of another lexicon")
        return entry.index

    def features(self, entry: Entry) -> Features:
        features = ffi.new("bli_features *")
        outputs(lib.bli_lexicon_entry, self._handle, self._index_of(entry), features)
        return Features(*(getattr(features, field.name) for field in fields(Features)))

    def examples(self, entry: Entry) -> list[tuple[Context, Context]]:
        """The source and target of each sentence pair that was kept for the entry."""
        index = self._index_of(entry)
        _, count = outputs(lib.bli_lexicon_entry, self._handle, index)
        return [(self._context(index, example, 0), self._context(index, example, 1)) for example in range(count)]

    def _context(self, index: int, example: int, side: int) -> Context:
        text, length, word, segment, id_length = outputs(lib.bli_lexicon_example, self._handle, index, example, side)
        sentence = ffi.unpack(text, length).decode()
        [span] = from_bytes(sentence, SPAN.pack(word.start, word.end))
        return Context(sentence, span, ffi.unpack(segment, id_length).decode())

    def concepts(self) -> list[Concept]:
        """The entries of a termbase, with their kinds, variants and competing translations."""
        terms = [json.loads(line).get("term") for line in self._as_json_lines().splitlines()]

        def counted(forms: list[dict[str, Any]]) -> dict[str, int]:
            return {form["text"]: form["count"] for form in forms}

        return [
            Concept(entry, term["kind"], *map(counted, [*term["variants"], term["rivals"]]))
            for entry, term in zip(self, terms, strict=True)
            if term
        ]

    def subset(self, entries: Iterable[Entry]) -> Self:
        """A lexicon of these entries in this order, with their features and examples."""
        indices = list(map(self._index_of, entries))
        arguments = self._handle, indices, len(indices)
        return self._of(create("lexicon", lambda out: invoke(lib.bli_lexicon_subset, *arguments, out)))

    def trained_filter(self) -> Filter:
        """The filter that was trained on `seed_lexicon` while this lexicon was made."""
        return Filter(create("filter", lambda out: invoke(lib.bli_lexicon_filter, self._handle, out)))
