"""Times every request through the command and through Python, at a usual size and at ten times it.

python benches/commands.py ENGLISH GERMAN

The two files are line-aligned, with 40,000 lines or more. Each time is of one run, and includes opening the model.
Python is given lists wherever the request takes them, and reads all of its result.
"""

import logging
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bli

TRANSLATOR = "google-t5/t5-small"


class Job(NamedTuple):
    lines: int
    command: str
    python: Callable[[list[str], list[str]], Any]


def with_tag(sentence: str) -> str:
    return re.sub(r"\w{6,}", r"<b>\g<0></b>", sentence, count=1)


def running(request: Any, *inputs: str, **options: Any) -> Callable[[list[str], list[str]], Any]:
    return lambda *_: bli.run(request, *inputs, **options)


# Later jobs read the files of earlier ones.
JOBS = [
    Job(400, "embed en -o en.npy", lambda en, _: bli.embed(en)),
    Job(400, "mine en de --line-numbers -o mined", lambda en, de: list(bli.mine(en, de))),
    Job(400, "score en de", bli.score),
    Job(400, "align en de", lambda en, de: list(map(str, bli.align(en, de, words="spaces")))),
    Job(400, "lexicon en de -o lexicon.tsv", lambda en, de: list(bli.lexicon(en, de))),
    Job(400, "induce en de -o induced.jsonl", lambda en, de: list(bli.induce(en, de))),
    Job(400, "terms en de --line-by-line -o terms.tbx", lambda en, de: bli.terms(zip(en, de, strict=True)).concepts()),
    Job(400, "align-sentences en de --presplit", bli.align_sentences),
    Job(400, "filter en de", bli.filter),
    Job(400, "project tagged de", lambda en, de: bli.project(map(with_tag, en), de)),
    Job(400, "convert induced.jsonl terms.tbx", lambda *_: list(bli.convert("induced.jsonl", "terms.tbx"))),
    Job(4000, "check en de --glossary terms.tbx", partial(bli.check, glossary="terms.tbx")),
    Job(
        40,
        f"translate en --model {TRANSLATOR} --source-lang en --target-lang de",
        lambda en, _: bli.translate(en, translator_model=TRANSLATOR, source_language="en", target_language="de"),
    ),
    Job(
        4000,
        "align en de --method fast-align -o links",
        lambda en, de: list(map(str, bli.align(en, de, aligner="fast-align", words="spaces"))),
    ),
    Job(4000, "vectors train en --epochs 5 -o en.vec", running("vectors train", "en", epochs=5, output="en.vec")),
    Job(
        4000,
        "vectors joint en de --source-output a.vec --target-output b.vec",
        running("vectors joint", "en", "de", source_output="a.vec", target_output="b.vec"),
    ),
    Job(
        4000,
        "vectors map a.vec b.vec c.vec d.vec --seed-lexicon lexicon.tsv",
        running(
            "vectors map",
            "a.vec",
            "b.vec",
            source_output="c.vec",
            target_output="d.vec",
            seed_lexicon_file="lexicon.tsv",
        ),
    ),
    Job(4000, "vectors lexicon a.vec b.vec", lambda *_: list(bli.vectors_lexicon("a.vec", "b.vec"))),
    Job(
        4000,
        "smt train en de --vectors a.vec b.vec --refinements 0 -o smt",
        running("smt train", "en", "de", source_vectors="a.vec", target_vectors="b.vec", refinements=0, output="smt"),
    ),
    Job(400, "smt translate smt en", lambda en, _: bli.smt_translate("smt", en)),
    Job(4000, "smt score smt/source.arpa en", lambda en, _: bli.smt_score("smt/source.arpa", en)),
    Job(4000, "eval align links links", lambda *_: bli.evaluate("align", "links", "links")),
    Job(
        400,
        "eval lexicon lexicon.tsv induced.jsonl",
        lambda *_: bli.evaluate("lexicon", "lexicon.tsv", "induced.jsonl"),
    ),
    Job(4000, "eval bleu en de", partial(bli.evaluate, "bleu")),
]


def run_command(line: str) -> None:
    done = subprocess.run([Path(sys.executable).with_name("bli"), *line.split()], capture_output=True)
    if done.returncode and not line.startswith("check"):
        sys.exit(done.stderr.decode())


def seconds(work: Callable[..., Any], *arguments: Any) -> str:
    start = time.perf_counter()
    work(*arguments)
    return f"{time.perf_counter() - start:.2f}"


def measure(job: Job, sides: list[list[str]], scale: int) -> list[str]:
    english, german = (side[-scale * job.lines :] for side in sides)
    for name, lines in {"en": english, "de": german, "tagged": list(map(with_tag, english))}.items():
        Path(name).write_text("\n".join(lines) + "\n")
    return [seconds(run_command, job.command), seconds(job.python, english, german)]


def main() -> None:
    logging.disable()
    sides = [bli.read_corpus(path) for path in sys.argv[1:3]]
    print("| Seconds | Lines | Command | Python | Command, × 10 | Python, × 10 |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        for job in JOBS:
            cells = [job.command, str(job.lines)]
            for folder, scale in [(usual, 1), (large, 10)]:
                os.chdir(folder)
                cells += measure(job, sides, scale)
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
