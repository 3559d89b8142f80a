"""Parquet by an independent library: `write TEXT FOLDER COLUMN`, or `print FOLDER` as `bli induce` would."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def write(text: str, folder: str, column: str) -> None:
    lines = Path(text).read_text(encoding="utf-8").splitlines()
    Path(folder).mkdir()
    # The larger file comes last, and Spark would read it first.
    for name, share in [("a", lines[:50]), ("b", lines[50:])]:
        pq.write_table(pa.table({column: share}), f"{folder}/{name}.parquet", row_group_size=40)


def print_lexicon(folder: str) -> None:
    for rank, entry in enumerate(pq.read_table(folder).sort_by("rank").to_pylist(), 1):
        assert entry["rank"] == rank
        sys.stdout.buffer.write("{source}\t{target}\t{score:.4f}\t{count}\n".format(**entry).encode())


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(*sys.argv[2:])
    else:
        print_lexicon(sys.argv[2])
