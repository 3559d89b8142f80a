"""Requests on files. Lists and lexicons among their inputs go through a temporary folder."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Unpack

from ._alignment import Alignments
from ._call import Call, number_of
from ._choices import Request
from ._errors import Error
from ._inputs import Text, is_path, items_of
from ._lexicon import Lexicon
from ._native import NULL, StrPath, check_texts, lib, terminated
from ._options import Options
from ._report import Report


def as_line(text: str) -> str:
    return text.replace("\r", " ").replace("\n", " ") + "\n"


class Scratch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file_of(self, value: Any, name: str) -> StrPath:
        if is_path(value):
            return value
        path = self.folder / name
        if isinstance(value, Lexicon):
            value.save(path := path.with_suffix(".jsonl"))
        else:
            lines = list(map(str, value)) if isinstance(value, Alignments) else items_of(value)
            check_texts(lines)
            with path.open("w", encoding="utf-8") as file:
                file.writelines(map(as_line, lines))
        return path

    def _prepare(self, request: Request, inputs: Sequence[Any], options: Mapping[str, Any]) -> tuple[Call, list[Any]]:
        """The call, and the arguments up to the output."""
        lexicons = [name for name in ("glossary", "exclude") if isinstance(options.get(name), Lexicon)]
        call = Call({**options, **{name: self.file_of(options[name], name) for name in lexicons}})
        paths = [terminated(self.file_of(each, f"list {number}")) for number, each in enumerate(inputs, 1)]
        return call, [call.model, number_of("request", request), paths, len(paths)]

    def run(
        self, request: Request, inputs: Sequence[Any], output: StrPath | None, options: Mapping[str, Any]
    ) -> Report:
        call, arguments = self._prepare(request, inputs, options)
        return call.run(
            lib.bli_run, *arguments, NULL if output is None else terminated(output), call.options, call.control
        )

    def lexicon(self, request: Request, inputs: Sequence[Any], options: Mapping[str, Any]) -> Lexicon:
        call, arguments = self._prepare(request, inputs, options)
        return Lexicon._of(call.create("lexicon", lib.bli_run_for_lexicon, *arguments))

    def lines(self, request: Request, inputs: Sequence[Any], options: Mapping[str, Any]) -> list[str]:
        self.run(request, inputs, self.folder / "result", options)
        return written_lines(self.folder / "result")


def written_lines(path: Path) -> list[str]:
    return path.read_bytes().decode().split("\n")[:-1]


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="bli-") as folder:
        try:
            yield Scratch(Path(folder))
        except Error as error:
            error.args = (str(error).replace(f"{folder}/", ""),)
            raise


def run(
    request: Request, *inputs: Text | Lexicon | Alignments, output: StrPath | None = None, **options: Unpack[Options]
) -> Report:
    """Does what the command of that name does, from files to files: streamed, and within the memory limit."""
    with scratch() as files:
        return files.run(request, inputs, output, options)


def evaluate(
    what: Literal["align", "mine", "lexicon", "analogy", "bleu"],
    gold: Text | Lexicon,
    found: Text | Lexicon | Alignments,
    **options: Unpack[Options],
) -> dict[str, float]:
    """The scores of `bli eval`, in percent."""
    request: Any = f"eval {what}"
    return run(request, gold, found, **options).counts


def fetch_model(name: str | None = None, **options: Unpack[Options]) -> Path:
    """Downloads a model into the cache, checks every file, and returns its folder. The default is LaBSE."""
    with scratch() as files:
        return Path(files.lines("model fetch", [name] if name else [], options)[0])
