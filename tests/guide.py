"""Runs the console blocks of docs/guide.md in a copy of examples/, with the `bli` on PATH: guide.py [--status-only]

A command must exit with 0, or as its comment `# exit status N` says. Its standard output must be what the guide shows,
in which a line `...` stands for any lines. The messages that the guide shows must be on standard error.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOLERANCE = 0.02
DECIMAL = re.compile(r"(\d+\.\d+)")
DEVICE_AND_TIMES = re.compile(r"; (\.\.\.|cpu \(|cuda|[\d.]+ s\b).*")


def commands(guide: str) -> Iterator[tuple[str, list[str]]]:
    """Each command, with the lines that are shown under it."""
    for block in re.findall(r"^```console\n(.*?)^```$", guide, re.MULTILINE | re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def same_line(shown: str, found: str) -> bool:
    left, right = DECIMAL.split(shown.rstrip()), DECIMAL.split(found.rstrip())
    if left[::2] != right[::2]:
        return False
    return all(abs(float(a) - float(b)) <= TOLERANCE for a, b in zip(left[1::2], right[1::2], strict=True))


def same_lines(shown: list[str], found: list[str]) -> bool:
    if not shown:
        return not found
    if shown[0] == "...":
        return any(same_lines(shown[1:], found[start:]) for start in range(len(found) + 1))
    return bool(found) and same_line(shown[0], found[0]) and same_lines(shown[1:], found[1:])


def same_output(shown: list[str], result: subprocess.CompletedProcess[str]) -> bool:
    messages = [DEVICE_AND_TIMES.sub("", line) for line in result.stderr.splitlines()]
    shown_messages = [DEVICE_AND_TIMES.sub("", line) for line in shown if line.startswith("bli: ")]
    if not all(any(same_line(line, message) for message in messages) for line in shown_messages):
        return False
    return same_lines([line for line in shown if not line.startswith("bli: ")], result.stdout.splitlines())


def main() -> None:
    if sys.argv[1:] not in ([], ["--status-only"]):
        sys.exit(__doc__)
    status_only = bool(sys.argv[1:])
    steps = list(commands((ROOT / "docs/guide.md").read_text(encoding="utf-8")))
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        for command, shown in steps:
            shell = ["bash", "-o", "pipefail", "-c", command]
            result = subprocess.run(shell, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
            status = int(command.partition("# exit status ")[2] or 0)
            compares = not status_only and command != "bli devices"  # whose output describes the machine
            if result.returncode != status or (compares and not same_output(shown, result)):
                failures += 1
                print(f"$ {command}", f"-- the guide, with exit status {status}:", *shown, sep="\n")
                print(f"-- found, with exit status {result.returncode}:\n{result.stdout}{result.stderr}")
    print(f"{len(steps) - failures} of the guide's {len(steps)} commands passed")
    if failures or not steps:
        sys.exit(1)


if __name__ == "__main__":
    main()
