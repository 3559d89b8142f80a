"""Neural and phrase-based translation."""

from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from ._call import Call
from ._errors import ArgumentError
from ._files import scratch
from ._inputs import Text, copy_side, lines_of
from ._native import NULL, Closable, StrPath, batch, lib
from ._options import ModelOptions, Options
from ._sentences import for_opening, open_handle


class Translator(Closable):
    """An mBART, NLLB or T5 model, loaded on a device. Any number of threads may share it."""

    def __init__(self, name: StrPath, **options: Unpack[ModelOptions]) -> None:
        super().__init__(open_handle("translator", name, options))

    def translate(self, text: Text, **options: Unpack[Options]) -> list[str]:
        options["translator"] = self
        return translate(text, **options)


def translate(text: Text, **options: Unpack[Options]) -> list[str]:
    """Translates from `source_language` to `target_language`, with an open `translator` or a `translator_model`."""
    sentences, translator = lines_of(text, options), options.pop("translator", None)
    if not isinstance(translator, Translator):
        name = options.pop("translator_model", None)
        if name is None:
            raise ArgumentError("translating needs a model; name it with `translator_model`")
        translator = Translator(name, **for_opening(options))
    texts = *batch(sentences), len(sentences)
    handle = Call(options).create("text", lib.bli_translator_translate, translator._handle, *texts, statuses=NULL)
    return copy_side(handle, lib.BLI_SOURCE)


def smt_translate(system: StrPath, text: Text, **options: Unpack[Options]) -> list[str]:
    """Translates with the phrase-based system that `run("smt train", ...)` wrote to a folder."""
    with scratch() as files:
        return files.lines("smt translate", [system, text], options)


def smt_score(arpa: StrPath, text: Text, **options: Unpack[Options]) -> NDArray[np.float64]:
    """Each line's log probability, to base 10, under an ARPA language model."""
    with scratch() as files:
        return np.array(files.lines("smt score", [arpa, text], options), np.float64)
