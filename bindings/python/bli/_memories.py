"""Making, cleaning, checking and using translation memories."""

import os
from dataclasses import dataclass
from typing import Any, Unpack

from ._call import Call, with_default_model
from ._errors import ArgumentError
from ._files import scratch, written_lines
from ._inputs import Pairs, Text, is_path, items_of, sides_of
from ._native import NULL, batch, copy_texts, lib, outputs
from ._options import Options


@dataclass(frozen=True, slots=True)
class SentencePair:
    """Sentences that translate each other. One without a counterpart has an empty other side."""

    source: str
    target: str
    score: float
    source_indices: list[int]
    """The lines or list items on which its sentences start, counted from 0. A line may hold many sentences."""
    target_indices: list[int]
    file: str
    """Its name, where the documents are in two folders."""


@dataclass(frozen=True, slots=True)
class Rejection:
    line: int
    """In the file or list, counted from 1."""
    reason: str
    source: str
    target: str


@dataclass(frozen=True, slots=True)
class Filtered:
    kept: list[tuple[str, str]]
    rejected: list[Rejection]


@dataclass(frozen=True, slots=True)
class Violation:
    """A source term of the glossary, none of whose translations is in the target."""

    line: int
    """In the file or list, counted from 1."""
    term: str
    translations: list[str]
    source: str
    target: str
    id: str


@dataclass(frozen=True, slots=True)
class Tagged:
    text: str
    confidences: list[float]
    """From 0 to 1, for each element and lone code of the source, in the order of their first tags."""


def columns(line: str, count: int) -> list[str]:
    return (line.split("\t") + [""] * count)[:count]


def paths_or_lists(source: Any, target: Any, options: dict[str, Any]) -> list[Any]:
    inputs = [source] if target is None else [source, target]
    return inputs if all(map(is_path, inputs)) else list(sides_of(source, target, options))


def align_sentences(source: Text, target: Text, **options: Unpack[Options]) -> list[SentencePair]:
    """Pairs the sentences of a document and its translation, or of two folders, in order.

    The items of two lists are taken as sentences, unless `presplit` is False.
    """
    options.setdefault("presplit", not is_path(source) and not is_path(target))
    inputs = [side if isinstance(side, str | os.PathLike) else items_of(side) for side in (source, target)]
    if inputs == [[], []]:
        return []
    with scratch() as files:
        lines = files.lines("align-sentences", inputs, {**options, "line_numbers": True, "pair_format": "tsv"})

    def indices(numbers: str) -> list[int]:
        return [int(number) - 1 for number in numbers.split(",") if number]

    rows = (columns(line, 6) for line in lines)
    return [SentencePair(row[1], row[2], float(row[0]), indices(row[3]), indices(row[4]), row[5]) for row in rows]


def filter(source: Pairs, target: Text | None = None, **options: Unpack[Options]) -> Filtered:
    """The good pairs, in order, and the others with a reason. `run` writes a memory in its own format."""
    given = dict(options)
    inputs = paths_or_lists(source, target, given)
    if inputs == [[], []]:
        return Filtered([], [])
    with scratch() as files:
        paths = {name: files.folder / name for name in ("source_output", "target_output", "rejected")}
        if named := [name for name in paths if given.get(name)]:
            raise ArgumentError(f'`{named[0]}` has no effect here: run("filter", ...) writes files')
        files.run("filter", inputs, None, given | paths)
        sources, targets, rejected = map(written_lines, paths.values())
    rows = [columns(line, 4) for line in rejected]
    if is_path(inputs[0]):
        kept = list(zip(sources, targets, strict=True))
        return Filtered(kept, [Rejection(int(row[0]), *row[1:]) for row in rows])
    # The caller's own strings, whose line breaks no file of lines could hold.
    reasons, pairs = {int(row[0]): row[1] for row in rows}, list(zip(*inputs, strict=True))
    kept = [pair for line, pair in enumerate(pairs, 1) if line not in reasons]
    return Filtered(kept, [Rejection(line, reason, *pairs[line - 1]) for line, reason in reasons.items()])


def check(source: Pairs, target: Text | None = None, **options: Unpack[Options]) -> list[Violation]:
    """The segments whose translation lacks a term of `glossary`, which is a file or a Lexicon."""
    given = dict(options)
    inputs = paths_or_lists(source, target, given)
    if inputs == [[], []]:
        return []
    with scratch() as files:
        rows = [columns(line, 6) for line in files.lines("check", inputs, given)]
    return [Violation(int(row[0]), row[1], row[2].split(" | "), *row[3:]) for row in rows]


def project(source: Pairs, target: Text | None = None, **options: Unpack[Options]) -> list[Tagged]:
    """Puts the HTML, XML or XLIFF tags of each source into its plain translation.

    One file of pairs, such as XLIFF, gives no confidences.
    """
    if target is None and is_path(source):
        with scratch() as files:
            return [Tagged(line, []) for line in files.lines("project", [source], options)]
    given = with_default_model(options)
    sources, targets = sides_of(source, target, given)
    call, texts = Call(given), (*batch(sources), *batch(targets), len(sources))
    handle = call.create("tagged", lib.bli_model_project, call.model, *texts, statuses=NULL)
    count, utf8, offsets, confidences, bounds = outputs(lib.bli_tagged_get, handle)
    tagged = enumerate(copy_texts(count, utf8, offsets))
    return [Tagged(text, list(confidences[bounds[index] : bounds[index + 1]])) for index, text in tagged]


def project_pair(source: str, target: str, **options: Unpack[Options]) -> Tagged:
    """The same for one segment."""
    return project([source], [target], **options)[0]
