"""One call into the library: its options, progress, interruption and report."""

import difflib
import threading
from collections.abc import Callable, Mapping
from functools import cache
from types import TracebackType
from typing import Any

from ._choices import CHOICES, DEFAULT_MODEL, OPTIONS_BY_FLAG, STAGES
from ._control import Bar, Progress
from ._errors import ArgumentError
from ._native import NULL, Resource, StrPath, create, ffi, invoke, sized, terminated
from ._report import Report, copy_report

OF_THE_CALL = ("memory_limit", "work_dir")


@cache
def field_types(struct: str) -> dict[str, Any]:
    return {name: field.type for name, field in ffi.typeof(struct).fields}


def is_option(field: str) -> bool:
    return not field.startswith(("has_", "reserved_", "struct_"))


def number_of(name: str, value: str) -> int:
    choices = CHOICES[name]
    if value not in choices:
        raise ArgumentError(f"`{name}` is {value!r}, but must be one of {', '.join(map(repr, choices))}")
    return choices[value]


class Struct:
    """One of C's option structs, with the strings and handles that it points to."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        self.pointer = ffi.new(f"{name} *", {"struct_size": ffi.sizeof(name)})
        self._types = field_types(name)
        self._kept: list[Any] = []
        for option, value in options.items():
            self._check_known(option)
            if value is not None:
                self._set(option, value)

    def _check_known(self, option: str) -> None:
        if option in self._types and is_option(option):
            return
        if option == "output":
            raise TypeError("this call returns its result; `run` takes an `output`")
        similar = difflib.get_close_matches(option, filter(is_option, self._types), 1, 0.75)
        meant = OPTIONS_BY_FLAG.get(option) or next(iter(similar), None)
        advice = f"; did you mean {meant!r}?" if meant else ""
        raise TypeError(f"this call has no option {option!r}{advice}")

    def _set(self, option: str, value: Any) -> None:
        try:
            if option in CHOICES:
                converted = number_of(option, value)
            elif isinstance(value, Resource):
                converted = value._handle
            elif self._types[option] is ffi.typeof("char *"):
                converted = terminated(value)
            else:
                converted = value
            setattr(self.pointer, option, converted)
        except OverflowError:
            raise ArgumentError(f"`{option}` is {value}, which is out of range") from None
        except TypeError:
            advice = f"did you mean {OPTIONS_BY_FLAG[option]!r}?" if option in OPTIONS_BY_FLAG else "see bli.Options"
            raise TypeError(f"`{option}` cannot be a {type(value).__name__}; {advice}") from None
        self._kept.append(converted)
        if f"has_{option}" in self._types:
            setattr(self.pointer, f"has_{option}", 1)


class Call:
    """Sorts keyword options into C's structs. cffi releases the interpreter's lock while the library runs."""

    def __init__(self, options: Mapping[str, Any], struct: str = "bli_options") -> None:
        options = dict(options)
        if str(options.get("device")).startswith("cuda:"):
            raise ArgumentError('a GPU is chosen by device="cuda" and `device_index`')
        self._progress = options.pop("progress", None)
        self._cancel = options.pop("cancel", None)
        self._on_report = options.pop("on_report", None)
        self._raised: BaseException | None = None
        self.model = options.pop("model")._handle if isinstance(options.get("model"), Resource) else NULL
        # In C, a first layer of 0 without a count means the default layers.
        if options.get("first_layer") == 0:
            options["layer_count"] = options.get("layer_count") or 1
        self._structs = [
            Struct("bli_call_options", {name: options.pop(name, None) for name in OF_THE_CALL}),
            Struct(struct, options),
        ]
        self.control, self.options = (each.pointer for each in self._structs)

    def _tell(self, _: Any, stage: int, done: int, total: int, fraction: float) -> bool:
        if self._progress:
            self._progress(Progress(STAGES[stage], done, total, fraction))
        return self._cancel is not None and self._cancel.is_set()

    def _keep_raised(self, _: type[BaseException], raised: BaseException, traceback: TracebackType | None) -> None:
        self._raised = self._raised or raised.with_traceback(traceback)

    def run(self, function: Callable[..., int], *arguments: Any) -> Report:
        """`arguments` are all but the error, and include `self.control`."""
        bar = Bar() if self._progress is True else None
        self._progress = bar or self._progress
        # Signal handlers run only when the main thread runs Python, which the callback makes it do.
        callback = NULL
        if self._progress or self._cancel or threading.current_thread() is threading.main_thread():
            callback = ffi.callback("bli_overall_progress", self._tell, error=1, onerror=self._keep_raised)
        self.control.overall_progress = callback

        def call_with(report: Any) -> None:
            self.control.report = report
            invoke(function, *arguments)

        try:
            report = copy_report(create("report", call_with))
        finally:
            if bar:
                bar.close()
            if self._raised:
                raise self._raised from None
        for note in report.notes:
            note.log()
        if self._on_report:
            self._on_report(report)
        return report

    def create(self, kind: str, function: Callable[..., int], *arguments: Any, statuses: Any = None) -> Any:
        """For a function whose last parameters are both structs, a new handle and perhaps statuses."""
        last = [] if statuses is None else [statuses]
        return create(kind, lambda out: self.run(function, *arguments, self.options, self.control, out, *last))


def load(kind: str, function: Callable[..., int], path: StrPath, options: Mapping[str, Any]) -> Any:
    """Loads a handle by a function that takes bli_file_options."""
    struct = Struct("bli_file_options", options)
    return create(kind, lambda out: invoke(function, *sized(path), struct.pointer, out))


def with_default_model(options: Mapping[str, Any]) -> dict[str, Any]:
    """In C, a call on text in memory opens no model that is not named."""
    return {**options, "model": options.get("model") or DEFAULT_MODEL}
