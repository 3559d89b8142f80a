"""Runs the command and watches it."""

import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BLI = os.environ.get("BLI", Path(__file__).resolve().parents[2] / "target/release/bli")
POLL_SECONDS = 0.005


@dataclass
class Run:
    seconds: float
    peak_mebibytes: int
    messages: str
    was_killed: bool

    def stages(self) -> dict[str, float]:
        """The seconds that the closing summary gives each stage."""
        listed = self.messages.rsplit("(", 1)[1]
        return {stage: float(seconds) for stage, seconds in re.findall(r"(\w+) ([\d.]+)", listed)}

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_mebibytes} MiB: {self.messages.splitlines()[-1]}"


def anonymous_mebibytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", status))) >> 10


def bli(arguments: str, kill_after: float = float("inf")) -> Run:
    with tempfile.TemporaryFile("w+") as messages:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([str(BLI), *arguments.split()], stderr=messages)
        while process.poll() is None:
            peak = max(peak, anonymous_mebibytes(process.pid))
            if time.perf_counter() - start > kill_after:
                process.kill()
            time.sleep(POLL_SECONDS)
        messages.seek(0)
        run = Run(time.perf_counter() - start, peak, messages.read(), process.returncode == -9)
    assert process.returncode == 0 or run.seconds > kill_after and run.was_killed, f"{arguments}: {run.messages}"
    return run
