"""The requests that make a lexicon."""

from typing import Any, Unpack

from ._call import Call, number_of, with_default_model
from ._files import scratch
from ._inputs import Pairs, Text, is_path, lines_of, sides_of, unzipped
from ._lexicon import Lexicon
from ._native import StrPath, batch, lib
from ._options import Options


def induce(source: Text, target: Text, **options: Unpack[Options]) -> Lexicon:
    """A lexicon from two monolingual corpora of sentences or paragraphs."""
    if is_path(source) and is_path(target):
        with scratch() as files:
            return files.lexicon("induce", [source, target], options)
    sources, targets = lines_of(source, options), lines_of(target, options)
    call = Call(with_default_model(options))
    texts = *batch(sources), len(sources), *batch(targets), len(targets)
    return Lexicon._of(call.create("lexicon", lib.bli_model_induce, call.model, *texts))


def lexicon(source: Pairs, target: Text | None = None, **options: Unpack[Options]) -> Lexicon:
    """A lexicon from sentence pairs."""
    inputs: list[Any] = [source] if target is None else [source, target]
    if all(map(is_path, inputs)):
        with scratch() as files:
            return files.lexicon("lexicon", inputs, options)
    given = with_default_model(options)
    sources, targets = sides_of(source, target, given)
    words = number_of("words", given.pop("words", None) or "raw")
    call = Call(given)
    texts = *batch(sources), *batch(targets), len(sources)
    return Lexicon._of(call.create("lexicon", lib.bli_model_lexicon, call.model, *texts, words))


def terms(*inputs: Pairs, **options: Unpack[Options]) -> Lexicon:
    """A termbase, best terms first: from memories, from a list of pairs, or from two monolingual corpora."""
    with scratch() as files:
        if len(inputs) == 1 and not is_path(inputs[0]):
            sides = unzipped(inputs[0])  # type: ignore[arg-type]
            return files.lexicon("terms", sides, {**options, "line_by_line": True}) if sides[0] else Lexicon()
        return files.lexicon("terms", inputs, options)


def convert(*lexicons: StrPath | Lexicon, **options: Unpack[Options]) -> Lexicon:
    """Lexicons and termbases merged into one."""
    with scratch() as files:
        return files.lexicon("convert", lexicons, options)


def vectors_lexicon(source: StrPath, target: StrPath, **options: Unpack[Options]) -> Lexicon:
    """A lexicon from two files of word vectors that share a space."""
    with scratch() as files:
        return files.lexicon("vectors lexicon", [source, target], options)
