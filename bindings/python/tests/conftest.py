"""The tests run against an installed wheel, and compare it with the command that the wheel installs."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import bli
import pytest

REPOSITORY = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("examples/de.txt", "examples/en.txt", "tests/data/memory.tmx"):
        shutil.copy(REPOSITORY / name, tmp_path)
    (tmp_path / "bert").symlink_to(REPOSITORY / "tests/data/models/bert")
    (tmp_path / "nllb").symlink_to(REPOSITORY / "tests/data/translators/nllb")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command() -> Callable[[str], list[list[str]]]:
    """Runs `bli`, and gives the tab-separated columns of each line."""

    def run(line: str) -> list[list[str]]:
        done = subprocess.run([Path(sys.executable).with_name("bli"), *line.split()], capture_output=True, text=True)
        assert done.returncode == line.startswith("check"), done.stderr
        return [row.split("\t") for row in done.stdout.splitlines()]

    return run


@pytest.fixture(scope="session")
def model() -> Iterator[bli.Model]:
    with bli.Model(REPOSITORY / "tests/data/models/bert", threads=2) as opened:
        yield opened


@pytest.fixture(scope="session")
def de() -> list[str]:
    return (REPOSITORY / "examples/de.txt").read_text().splitlines()


@pytest.fixture(scope="session")
def en() -> list[str]:
    return (REPOSITORY / "examples/en.txt").read_text().splitlines()
