"""Text comes as a path or as a list. These turn either into what a call needs."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard, Unpack

from ._call import load
from ._errors import ArgumentError, FileError
from ._native import StrPath, copy_texts, lib, outputs, string
from ._options import FileOptions
from ._report import Note

Text = StrPath | Iterable[str]
"""A file, or its lines. A str is always a path."""
Pairs = StrPath | Iterable[str] | Iterable[tuple[str, str]]
"""A file of sentence pairs or a list of them; or the source side, where a target follows."""


@dataclass(frozen=True, slots=True)
class Bitext:
    sources: list[str]
    targets: list[str]
    languages: tuple[str, str]
    """Tags such as "de". One that is not known is empty."""


def is_path(value: object) -> TypeGuard[StrPath]:
    return isinstance(value, str | os.PathLike)


def copy_side(handle: Any, side: int) -> list[str]:
    count, utf8, offsets, _ = outputs(lib.bli_text_get, handle, side)
    return copy_texts(count, utf8, offsets)


def load_text(function: Any, path: StrPath, options: Mapping[str, Any]) -> Any:
    try:
        handle = load("text", function, path, options)
    except FileError as error:
        if isinstance(path, str):
            error.args = (f"{error}. A str is taken as a path; text goes in a list",)
        raise
    for text in copy_texts(*outputs(lib.bli_text_notes, handle)):
        Note("skipped", text).log()
    return handle


def read_corpus(path: StrPath, **options: Unpack[FileOptions]) -> list[str]:
    """The lines of a file, which may be compressed."""
    return copy_side(load_text(lib.bli_text_load, path, options), lib.BLI_SOURCE)


def read_bitext(path: StrPath, **options: Unpack[FileOptions]) -> Bitext:
    """The pairs of a TMX, XLIFF, PO, CSV or text file, without inline tags and placeholders."""
    handle = load_text(lib.bli_text_load_pairs, path, options)
    source, target = map(string, outputs(lib.bli_text_languages, handle))
    return Bitext(copy_side(handle, lib.BLI_SOURCE), copy_side(handle, lib.BLI_TARGET), (source, target))


def reading(options: Mapping[str, Any]) -> Any:
    return {name: value for name, value in options.items() if name in FileOptions.__annotations__}


def items_of(values: Iterable[Any]) -> list[Any]:
    # Iterating over these would give their keys.
    if isinstance(values, Mapping) or hasattr(values, "columns"):
        raise TypeError(f"a {type(values).__name__} is no list; give its columns, or its items")
    return list(values)


def lines_of(text: Any, options: Mapping[str, Any]) -> list[Any]:
    return read_corpus(text, **reading(options)) if is_path(text) else items_of(text)


def unzipped(pairs: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    sources, targets = [], []
    for index, pair in enumerate(items_of(pairs)):
        if isinstance(pair, str | Mapping) or len(pair) != 2:
            raise ArgumentError(f"item {index} is no (source, target) pair, and no list of targets follows")
        sources.append(pair[0])
        targets.append(pair[1])
    return sources, targets


def sides_of(source: Any, target: Any, options: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """Two lists of one length. The options that only the reading of a file needed are taken out of `options`."""
    if target is None and is_path(source):
        bitext = read_bitext(source, **reading(options))
        options.update(bitext_format=None, columns=None)
        for name, tag in zip(("source_language", "target_language"), bitext.languages, strict=True):
            options[name] = options.get(name) or tag or None
        return bitext.sources, bitext.targets
    if target is None:
        return unzipped(source)
    sources, targets = lines_of(source, options), lines_of(target, options)
    if len(sources) != len(targets):
        raise ArgumentError(f"there are {len(sources)} sources, but {len(targets)} targets")
    return sources, targets
