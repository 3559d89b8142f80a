"""For bindings.sh: prints the median milliseconds to align a file as one batch, through Python."""

import statistics
import sys
import timeit
from pathlib import Path

import bli

name, bitext, rounds = sys.argv[1:]
model = bli.Model(name)
lines = [line.partition(" ||| ") for line in Path(bitext).read_text().splitlines()]
sources, targets = [line[0] for line in lines], [line[2] for line in lines]
times = timeit.repeat(lambda: list(model.align(sources, targets)), number=1, repeat=int(rounds) + 1)
print(f"{1e3 * statistics.median(times[1:]):.2f}")
