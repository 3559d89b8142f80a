"""What a call did."""

import logging
from dataclasses import dataclass
from typing import Any

from ._choices import NOTE_KINDS, STAGES, NoteKind, Stage
from ._native import copy_texts, lib, outputs, string

LOG = logging.getLogger("bli")


@dataclass(frozen=True, slots=True)
class Note:
    kind: NoteKind
    text: str

    def log(self) -> None:
        LOG.log(logging.INFO if self.kind == "advice" else logging.WARNING, "%s", self.text)


@dataclass(frozen=True, slots=True)
class Report:
    """What the command prints when it ends. An evaluation's scores are its counts."""

    summary: str
    device: str
    seconds: float
    counts: dict[str, float]
    notes: list[Note]
    times: dict[Stage, float]


def copy_report(handle: Any) -> Report:
    summary, device, seconds = outputs(lib.bli_report_describe, handle)
    count, utf8, offsets, values = outputs(lib.bli_report_counts, handle)
    figures = [int(value) if value.is_integer() else value for value in values[0:count]]
    counts = dict(zip(copy_texts(count, utf8, offsets), figures, strict=True))
    count, utf8, offsets, kinds = outputs(lib.bli_report_notes, handle)
    notes = [Note(NOTE_KINDS[kinds[index]], text) for index, text in enumerate(copy_texts(count, utf8, offsets))]
    count, stages, spent = outputs(lib.bli_report_times, handle)
    times = {STAGES[stages[index]]: spent[index] for index in range(count)}
    return Report(string(summary), string(device), seconds, counts, notes, times)
