"""Whether the kernels are right. Nothing here is timed, so the programs of a part run at once."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np

from . import inputs
from .bench import Bench, Variant

# Following every access to shared memory through the largest cases would take too long.
SANITIZERS = {"memcheck": [], "synccheck": [], "racecheck": ["--skip", "over_many_tiles"]}


def passes_suite(bench: Bench, what: str, tool: list[Any], filters: list[str], variant: Variant) -> bool:
    groups = ["gpu_int8::", *["gpu_fp8::"] * (variant.precision == "fp8")] if variant.in_8_bits else ["gpu_f16::"]
    with bench.recording_failure(what, variant):
        done = bench.program(
            what.split()[-1], variant, *tool, bench.built("operations"), "--ignored", *groups, *filters
        )
        passed = re.search(r"([1-9]\d*) passed; 0 failed", done.stdout)
        if not passed or f"{variant.path} kernels" not in done.stderr:
            raise RuntimeError("the suite did not run on the GPU")
        bench.check(what, variant, f"{passed[1]} cases", "", True)
        return True
    return False


def suite(bench: Bench) -> None:
    """Later parts leave out what fails here."""
    with ThreadPoolExecutor() as pool:
        verdicts = list(pool.map(partial(passes_suite, bench, "Operation suite", [], []), bench.variants))
    bench.variants = [variant for variant, passed in zip(bench.variants, verdicts, strict=True) if passed]


def sanitizer(bench: Bench) -> None:
    program = shutil.which("compute-sanitizer") or shutil.which("/usr/local/cuda/bin/compute-sanitizer")
    if bench.rehearsal or not program:
        bench.add("compute-sanitizer", "", "it needs a GPU and the CUDA toolkit", "", "NOT RUN")
        return

    def run(tool: str, variant: Variant) -> None:
        command, filters = [program, "--tool", tool, "--error-exitcode", 1], ["--test-threads", "1", *SANITIZERS[tool]]
        passes_suite(bench, f"compute-sanitizer {tool}", command, filters, variant)

    with ThreadPoolExecutor() as pool:
        for started in [pool.submit(run, tool, variant) for tool in SANITIZERS for variant in bench.variants]:
            started.result()


def agreement(bench: Bench) -> None:
    corpora = [bench.scratch / "source.txt", bench.scratch / "target.txt"]
    for corpus, file in zip(corpora, bench.option("comparable"), strict=True):
        corpus.write_text("\n".join(inputs.lines(file)[: 60 if bench.rehearsal else 2000]) + "\n")
    # The tiny models of a rehearsal are random, and mine no pair that would pass the usual threshold.
    threshold = ["--threshold", 0] if bench.rehearsal else []

    def results(variant: Variant, device: str, precision: str) -> tuple[np.ndarray, dict[str, str]]:
        bli, vectors = bench.built("bli"), bench.scratch / f"{device}-{variant}.npy"
        model = ["--model", bench.option("model"), "--device", device, "--precision", precision]
        bench.program(f"embed-{device}", variant, bli, "embed", corpora[0], "-o", vectors, *model)
        lexicon = bench.program(f"lexicon-{device}", variant, bli, "induce", *corpora, *threshold, *model)
        entries = [line.split("\t") for line in lexicon.stdout.split("\n")[:-1]]
        return np.load(vectors), {entry[0]: entry[1] for entry in reversed(entries)}

    with ThreadPoolExecutor() as pool:
        on_gpu = {variant: pool.submit(results, variant, "cuda", variant.precision) for variant in bench.variants}
        cpu_vectors, cpu_best = results(Variant("auto"), "cpu", "f32")
    for variant, started in on_gpu.items():
        with bench.recording_failure("Agreement with the CPU", variant):
            (vectors, best), is_fp8 = started.result(), variant.precision == "fp8"
            cosines = (cpu_vectors * vectors).sum(1)
            what, cosine, least = ("Mean", cosines.mean(), 0.998) if is_fp8 else ("Lowest", cosines.min(), 0.999)
            least = 0.99 if bench.rehearsal else least
            bench.check(f"{what} cosine with the CPU's f32", variant, f"{cosine:.5f}", f"≥ {least}", cosine >= least)
            words = best.keys() & cpu_best.keys() if is_fp8 else best.keys() | cpu_best.keys()
            share = 100 * sum(best.get(word) == cpu_best.get(word) for word in words) / len(words)
            # A random model has many near ties.
            floor = (50 if is_fp8 else 90) if bench.rehearsal else (90 if is_fp8 else 98)
            found = f"{share:.1f}% of {len(words)}"
            bench.check("Best translations as on the CPU", variant, found, f"≥ {floor}", share >= floor)
