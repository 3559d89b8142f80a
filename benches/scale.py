"""Checks and times large runs: the memory limit, resuming after SIGKILL, and approximate search.

pip install numpy safetensors
python benches/scale.py [--text SOURCE TARGET] [--size X] memory kill index

It writes several GB to the current folder. `index` needs a build with FAISS.
"""

import argparse
import filecmp
import random
import shutil
from pathlib import Path

from scale_parts import inputs
from scale_parts.runs import bli

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
LINES, PAIRS, VECTORS = 200_000, 2_000_000, 1_000_000
KILLS = 20
WIDTH = 768
SLICE_ROWS = 125_000  # Whole blocks of the size that a million rows are searched in.


def command(name: str, corpus: str) -> str:
    return f"{name} {corpus}.de {corpus}.en --model model {'--keep 0.2' if name == 'induce' else ''}"


def memory(sides: list[list[str]], flags: argparse.Namespace) -> None:
    for name, size in (("induce", LINES), ("align", PAIRS), ("lexicon", PAIRS)):
        count, limit = int(size * flags.size), f"--memory {flags.mebibytes}M"
        if name != "lexicon":
            inputs.write_pairs(sides, count // 10, "tenth")
            inputs.write_pairs(sides, count, "whole")
        tenth = bli(f"{command(name, 'tenth')} {limit} -o bounded")
        bounded = bli(f"{command(name, 'whole')} {limit} -o bounded")
        unbounded = bli(f"{command(name, 'whole')} --memory 1T -o unbounded")
        print(f"{name}\n  a tenth: {tenth}\n  bounded: {bounded}\n  unbounded: {unbounded}")
        small = tenth.stages()
        growth = {stage: seconds / small[stage] for stage, seconds in bounded.stages().items() if small.get(stage)}
        print("  ten times the input:", ", ".join(f"{stage} {factor:.1f}x" for stage, factor in growth.items()))
        assert bounded.peak_mebibytes < flags.mebibytes
        assert Path("bounded").stat().st_size and filecmp.cmp("bounded", "unbounded", shallow=False)


def kill(sides: list[list[str]], flags: argparse.Namespace) -> None:
    inputs.write_pairs(sides, int(LINES * flags.size), "whole")
    moments, result = random.Random(0), Path("resumed")
    for name in ("induce", "align"):
        whole = bli(f"{command(name, 'whole')} -o uninterrupted")
        resume = f"{command(name, 'whole')} --memory {flags.mebibytes}M --work-dir work -o resumed"
        kills = finished = stalls = 0
        shutil.rmtree("work", ignore_errors=True)
        while True:
            result.unlink(missing_ok=True)
            kept = {path: path.stat().st_mtime_ns for path in Path("work").glob("*-*.piece")}
            moment = moments.uniform(0, (1 + stalls) * 2 * whole.seconds / KILLS) if kills < KILLS else float("inf")
            run = bli(resume, kill_after=moment)
            assert run.was_killed and not result.exists() or filecmp.cmp(result, "uninterrupted", shallow=False)
            is_stalled = kept == {path: path.stat().st_mtime_ns for path in Path("work").glob("*-*.piece")}
            kills, finished, stalls = kills + run.was_killed, finished + (not run.was_killed), is_stalled * (stalls + 1)
            if not run.was_killed:
                if kills >= KILLS:
                    break
                shutil.rmtree("work")
        again = bli(resume)
        assert ", 0 written" in again.messages and filecmp.cmp(result, "uninterrupted", shallow=False)
        assert not list(Path().glob(".bli-*"))
        print(f"{name}\n  uninterrupted: {whole}\n  {kills} kills in {finished} runs\n  finished folder: {again}")


def index(_: list[list[str]], flags: argparse.Namespace) -> None:
    rows = int(VECTORS * flags.size)
    slice_rows = min(rows, SLICE_ROWS)
    inputs.write_clustered(rows, WIDTH, "all")
    for language in inputs.LANGUAGES:
        with open(f"all.{language}.f16", "rb") as vectors:
            Path(f"slice.{language}.f16").write_bytes(vectors.read(2 * WIDTH * slice_rows))
    for name, count in (("all", rows), ("slice", slice_rows)):
        Path(name).write_text("".join(f"{row}\n" for row in range(count)))
    mine = "mine {0} {0} --source-vectors {0}.de.f16 --target-vectors {0}.en.f16 --dim {1} --fp16 --threshold 1"
    mine += " -o pairs"
    exact = bli(mine.format("slice", WIDTH))
    approximate = bli(f"{mine.format('all', WIDTH)} --index {flags.index}")
    pairs = (line.split("\t") for line in Path("pairs").read_text().splitlines())
    found = sum(source == target and int(source) < rows // 2 for _, source, target in pairs) / (rows // 2)
    whole = exact.stages()["search"] * (rows / slice_rows) ** 2
    print(f"index\n  exact, {slice_rows} a side: {exact}\n  approximate: {approximate}")
    print(f"  {whole / approximate.stages()['index']:.1f}x as fast as {whole:.0f} s; {found:.2%} of the translations")
    assert found >= 0.98


def main() -> None:
    parts = {part.__name__: part for part in (memory, kill, index)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--text", nargs=2, type=Path, default=[EXAMPLES / "de.txt", EXAMPLES / "en.txt"])
    parser.add_argument("--size", type=float, default=1.0, help="a factor on the numbers of lines")
    parser.add_argument("--mebibytes", type=int, default=1024, help="the memory limit")
    parser.add_argument("--index", default="PCA128,IVF4096,PQ64x4fs", help="the factory string and any further flags")
    flags = parser.parse_args()
    sides = [path.read_text(encoding="utf-8").removesuffix("\n").split("\n") for path in flags.text]
    inputs.write_model(sides, Path("model"))
    for part in flags.parts:
        parts[part](sides, flags)


if __name__ == "__main__":
    main()
