"""The keywords by which a caller watches and stops a call."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypedDict

from ._choices import Stage
from ._report import Report


@dataclass(frozen=True, slots=True)
class Progress:
    """`done` and `total` count the stage's unit, and `total` is 0 if unknown. `fraction` is of the whole call."""

    stage: Stage
    done: int
    total: int
    fraction: float


class Control(TypedDict, total=False):
    progress: bool | Callable[[Progress], object] | None
    """True for a progress bar, or a function that is called on the calling thread."""
    cancel: threading.Event | None
    """Once it is set, the call raises CancelledError."""
    on_report: Callable[[Report], object] | None
    """It is given the call's counts, notes and times."""


class Bar:
    def __init__(self) -> None:
        # It takes longer to import than the rest of the package.
        from tqdm.auto import tqdm

        self._bar = tqdm(total=1000, bar_format="{desc:>9} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left")

    def __call__(self, progress: Progress) -> None:
        self._bar.set_description_str(progress.stage, refresh=False)
        self._bar.update(round(1000 * progress.fraction) - self._bar.n)

    def close(self) -> None:
        self._bar.close()
