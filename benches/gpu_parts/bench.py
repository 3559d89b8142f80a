"""What the parts of a run share: the GPU, the sizes, the clock and the table."""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import bli
import torch

from . import inputs


@dataclass(frozen=True)
class Sizes:
    square: int
    product_rows: int
    launches: int
    sentences: int
    batch_size: int
    vectors: int
    pairs: int
    single_pairs: int
    corpus_lines: int
    translated_lines: int
    # A slow peer does one part in so many of the work.
    peer_share: int


FULL = Sizes(8192, 33_792, 50, 100_000, 512, 1_000_000, 100_000, 100, 1_000_000, 8192, 16)
REHEARSAL = Sizes(64, 1, 1, 12, 4, 200, 6, 2, 20, 8, 2)
# No part may take more of the run than this, so that a slow one leaves time for the rest.
LONGEST_PART = 1 / 3


@dataclass(frozen=True)
class Variant:
    """A kernel path, in f16 or in as few bits as it has."""

    path: str
    in_8_bits: bool = False

    @property
    def precision(self) -> Literal["fp8", "f16"]:
        return "fp8" if self.in_8_bits and self.path == "sm90" else "f16"

    @property
    def environment(self) -> dict[str, str]:
        return {"BLI_CUDA_PATH": self.path, "BLI_CUDA_SEARCH": "int8" if self.in_8_bits else "f16"}

    def __str__(self) -> str:
        return f"{self.path}-8" if self.in_8_bits else self.path


class OutOfTime(BaseException):
    """Passes the handlers of a single check, and ends its part."""


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path, deadline: float) -> None:
        self.options, self.scratch, self.failed = options, scratch, False
        self.deadline = self.part_deadline = deadline
        self.rehearsal = options.emulator is not None
        if not self.rehearsal and not torch.cuda.is_available():
            sys.exit("PyTorch finds no GPU")
        self.sizes = REHEARSAL if self.rehearsal else FULL
        self.device = "cpu" if self.rehearsal else "cuda"
        capability = (9, 0) if self.rehearsal else torch.cuda.get_device_capability()
        runs = {"sm75": True, "sm80": capability >= (8, 0), "sm90": capability == (9, 0)}
        paths = options.paths or [path for path in runs if runs[path]]
        self.variants = [Variant(path, in_8_bits) for path in paths for in_8_bits in (False, True)]
        self.models: dict[Variant, bli.Model] = {}
        torch.set_grad_enabled(False)
        if options.logs:
            options.logs.mkdir(parents=True, exist_ok=True)
            (options.logs / "table.md").write_text("")
        self.write(f"{self.title()}\n")
        self.add("Measure", "Kernels", "Result", "Target", "Verdict")
        self.add(*["---"] * 5)

    @property
    def timed(self) -> list[Variant]:
        """Of those that have not failed the suite."""
        return [each for each in self.variants if self.options.paths or each.path == self.variants[-1].path]

    @property
    def timed_encoders(self) -> list[Variant]:
        return [each for each in self.timed if not each.in_8_bits or each.precision == "fp8"]

    def option(self, name: str) -> Any:
        if getattr(self.options, name) is None:
            raise ValueError(f"this part needs --{name}")
        return getattr(self.options, name)

    @cached_property
    def labse(self) -> Path:
        folder = self.option("labse")
        if (folder / "model.safetensors").exists():
            return folder
        return inputs.random_labse(folder, self.scratch / "labse", self.rehearsal, self.device)

    def text(self, count: int) -> list[list[str]]:
        return inputs.joined_halves([inputs.lines(file) for file in self.option("bitext")], count)

    def model(self, variant: Variant) -> bli.Model:
        if variant not in self.models:
            os.environ.update(variant.environment)
            self.models[variant] = bli.Model(self.labse, device="cuda", precision=variant.precision)
        return self.models[variant]

    def built(self, name: str) -> Path:
        return self.options.built.resolve() / name

    def program(self, log: str, variant: Variant, *command: Any) -> subprocess.CompletedProcess[str]:
        """Runs a program on those kernels. It raises if the program fails or outlasts its part."""
        try:
            done = subprocess.run(
                list(map(str, command)),
                env=os.environ | variant.environment,
                capture_output=True,
                text=True,
                timeout=self.part_deadline - time.monotonic(),
            )
        except subprocess.TimeoutExpired:
            raise OutOfTime from None
        if self.options.logs:
            (self.options.logs / f"{log}-{variant}.txt").write_text(done.stdout + done.stderr)
        if done.returncode:
            print((done.stdout + done.stderr)[-2000:], file=sys.stderr)
            raise RuntimeError(f"exit status {done.returncode}")
        return done

    def seconds(self, work: Callable[[], Any], warm_up: Callable[[], Any] | None = None) -> float:
        """The median time of `work` and of what it leaves on the GPU, after one run that is not counted."""
        times = []
        for run in [warm_up or work, *[work] * self.options.rounds]:
            start = time.perf_counter()
            run()
            if not self.rehearsal:
                torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
        # Leaves the GPU's memory to whoever is timed next.
        torch.cuda.empty_cache()
        return statistics.median(times[1:])

    @cached_property
    def limit(self) -> float:
        """The f16 operations a second that cuBLAS reaches on a large square product."""
        side = self.sizes.square
        a, b, out = torch.randn(3, side, side, device=self.device, dtype=torch.float16)
        rate = 10 * 2 * side**3 / self.seconds(lambda: [torch.mm(a, b.T, out=out) for _ in range(10)])
        self.figure("The limit: cuBLAS in f16", "", rate / 1e12, "TFLOP/s")
        return rate

    def write(self, line: str) -> None:
        print(line, flush=True)
        if self.options.logs:
            with (self.options.logs / "table.md").open("a") as table:
                print(line, file=table)

    def add(self, *cells: object) -> None:
        self.write(f"| {' | '.join(map(str, cells))} |")

    def check(self, what: str, path: object, result: str, target: str, passed: bool) -> None:
        self.failed |= not passed
        self.add(what, path, result, target, "passed" if passed else "FAILED")

    def figure(self, what: str, path: object, value: float, unit: str, least: float = 0, most: float = 0) -> None:
        target = f"≥ {least:g}" if least else f"≤ {most:g}" if most else ""
        verdict = "" if not target else "met" if (value >= least if least else value <= most) else "missed"
        shown = f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
        if self.rehearsal:
            shown, verdict = "-", ""
        self.add(what, path, f"{shown} {unit}", target, verdict)

    @contextmanager
    def recording_failure(self, what: str, path: object = "") -> Iterator[None]:
        """Turns an exception into a row, so that one failure does not cost the rest of the run."""
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            self.check(what, path, f"{type(error).__name__}: {error}".splitlines()[0][:120], "", False)

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Ends a part that takes too long, and tells how long it took."""

        def stop(*_: Any) -> None:
            raise OutOfTime

        start = time.monotonic()
        share = 1 if len(self.options.only) < 1 / LONGEST_PART else LONGEST_PART
        self.part_deadline = min(self.deadline, start + share * self.options.seconds)
        signal.signal(signal.SIGALRM, stop)
        try:
            signal.setitimer(signal.ITIMER_REAL, max(self.part_deadline - start, 1e-6))
            with self.recording_failure(name):
                yield
            signal.setitimer(signal.ITIMER_REAL, 0)
        except OutOfTime:
            signal.setitimer(signal.ITIMER_REAL, 0)
            self.add(f"The rest of `{name}`", "", "out of time; give more --seconds", "", "NOT RUN")
        self.add(f"The part `{name}` took", "", f"{time.monotonic() - start:.0f} s", "", "")

    def title(self) -> str:
        if self.rehearsal:
            return "A rehearsal on the emulator, which gives no speed figures"
        machine = f"{torch.cuda.get_device_name()}, {os.cpu_count()} CPU threads, PyTorch {torch.__version__}"
        return f"{machine}, medians of {self.options.rounds}"
