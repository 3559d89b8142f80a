"""An encoder that stays open between calls."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, Unpack

from . import _alignment, _files, _induction, _memories, _sentences
from ._native import Closable, StrPath, lib, outputs, string
from ._options import ModelOptions

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def method(function: Callable[Parameters, Result]) -> Callable[Concatenate["Model", Parameters], Result]:
    @wraps(function, assigned=("__name__", "__doc__"))
    def with_model(self: "Model", /, *arguments: Any, **options: Any) -> Result:
        return function(*arguments, **options, model=self)  # type: ignore[arg-type]

    # For help().
    signature = inspect.signature(function)
    parameters = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY), *signature.parameters.values()]
    vars(with_model)["__signature__"] = signature.replace(parameters=parameters)
    return with_model


class Model(Closable):
    """A multilingual encoder, loaded on a device. Open it once, and share it among your threads.

    `model.align(...)` is `bli.align(..., model=model)`, and so for the other methods.
    """

    def __init__(self, name: StrPath | None = None, **options: Unpack[ModelOptions]) -> None:
        """`name` is a folder, or a name on the Hugging Face hub, perhaps with @REVISION. The default is LaBSE."""
        super().__init__(handle := _sentences.open_handle("model", name, options))
        dimension, layers, device = outputs(lib.bli_model_describe, handle)
        self.dimension: int = dimension
        self.layers: int = layers
        self.device: str = string(device)

    def __repr__(self) -> str:
        return f"<bli.Model of {self.layers} layers on {self.device}>"

    embed = method(_sentences.embed)
    mine = method(_sentences.mine)
    mine_vectors = method(_sentences.mine_vectors)
    score = method(_sentences.score)
    align = method(_alignment.align)
    align_pair = method(_alignment.align_pair)
    induce = method(_induction.induce)
    lexicon = method(_induction.lexicon)
    terms = method(_induction.terms)
    align_sentences = method(_memories.align_sentences)
    filter = method(_memories.filter)
    project = method(_memories.project)
    project_pair = method(_memories.project_pair)
    run = method(_files.run)
