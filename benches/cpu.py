"""Times libbli and its peers on the CPU, in turn, on the same text, LaBSE and threads, and prints the ratios.

pip install torch sentence-transformers simalign ctranslate2 onnx onnxruntime faiss-cpu
pip install .
python benches/cpu.py SENTENCES.txt PAIRS.txt

Each contestant has a process to itself. Times run from text in memory to results in memory, tokenising included.
"""

import argparse
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bli
import cpu_peers
import numpy as np

HERE = Path(__file__).resolve().parent
ROUNDS = 3
LAYER = 6
NEIGHBOURS = 4


def timed(calls: list[Callable[[], Any]]) -> tuple[float, list[Any]]:
    """The median time of the calls, and their results."""
    seconds, results = [], []
    for call in calls:
        start = time.perf_counter()
        results.append(call())
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), results


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def peak_megabytes() -> float:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) / 1024


def ours(args: argparse.Namespace, precision: Any = "auto", threads: int = 0) -> bli.Model:
    return bli.Model(args.model, device="cpu", precision=precision, threads=threads or args.threads)


def matrix_rate(args: argparse.Namespace) -> float:
    """PyTorch's best f32 FLOP/s over a square product and the encoder's widest."""
    import torch

    torch.set_num_threads(args.threads)
    rates = []
    for rows, depth, columns in [(2048, 2048, 2048), (4096, 768, 3072)]:
        product = partial(
            torch.mm, torch.randn(rows, depth), torch.randn(depth, columns), out=torch.empty(rows, columns)
        )
        rates.append(2 * rows * depth * columns / timed([product] * 7)[0])
    return max(rates)


def ceiling(args: argparse.Namespace) -> tuple[float, str]:
    """The processor's 8-bit operations a second, and its instruction set."""
    command = ["cargo", "bench", "--quiet", "--bench", "ceiling", "--", str(args.threads)]
    runs = [subprocess.check_output(command, cwd=HERE, text=True).split() for _ in range(ROUNDS)]
    return 2 * statistics.median(float(rate) for rate, _ in runs), runs[0][1]


def embedding(args: argparse.Namespace, sentences: list[str], who: str, threads: int) -> dict[str, Any]:
    if who in cpu_peers.EMBEDDERS:
        settings = cpu_peers.EMBEDDERS[who](args.model, threads, args.work)
    else:
        settings = {"": ours(args, who, threads).embed}
    for embed in settings.values():
        embed(sentences[:8])
    trials = {name: timed([partial(embed, sentences)])[0] for name, embed in settings.items() if len(settings) > 1}
    best = min(settings, key=lambda name: trials.get(name, 0))
    seconds, results = timed([partial(settings[best], sentences)] * ROUNDS)
    return {"seconds": seconds, "vectors": results[0], "setting": best, "megabytes": peak_megabytes()}


def compare_embedding(args: argparse.Namespace) -> None:
    from tokenizers import Tokenizer

    sentences = args.sentences.read_text().splitlines()[: args.count]
    tokenizer = Tokenizer.from_file(str(args.model / "tokenizer.json"))
    tokens = sum(len(encoding) for encoding in tokenizer.encode_batch(sentences))
    rate = alone(matrix_rate, args)
    runs = {who: alone(embedding, args, sentences, who, args.threads) for who in [*cpu_peers.EMBEDDERS, "f32", "auto"]}
    most, instructions = ceiling(args)
    print(f"Embedding {len(sentences)} sentences, {tokens} tokens")
    for who, run in runs.items():
        cosine = (run["vectors"] * runs["sentence-transformers"]["vectors"]).sum(1).mean()
        name = f"{who} ({run['setting']})" if run["setting"] else f"libbli {who}"
        print(
            f"  {name:44} {tokens / run['seconds']:6.0f} tokens/s, cosine {cosine:.4f}, peak {run['megabytes']:.0f} MB"
        )

    config, default = json.loads((args.model / "config.json").read_text()), runs["auto"]
    width, inner, layers = config["hidden_size"], config["intermediate_size"], config["num_hidden_layers"]
    qkv, rest = 3 * width * width, width * width + 2 * width * inner
    # Only the products that libbli performs: its last layer does the rest for one row a sentence.
    operations = 2 * (tokens * (layers * qkv + (layers - 1) * rest) + len(sentences) * rest)
    print(f"  f32: {operations / runs['f32']['seconds'] / rate:.0%} of PyTorch's matrix rate, {rate / 1e9:.0f} GFLOP/s")
    fastest = min(runs[peer]["seconds"] for peer in cpu_peers.EMBEDDERS)
    print(f"  default: {fastest / default['seconds']:.2f}x the fastest peer")
    share = operations / default["seconds"] / most
    print(f"  default: {share:.0%} of the ceiling of {instructions}'s 8-bit instructions, {most / 1e9:.0f} GOP/s")
    memory = default["megabytes"] / runs["sentence-transformers"]["megabytes"]
    print(f"  peak memory: {memory:.2f} of sentence-transformers'")
    single = alone(embedding, args, sentences, "auto", 1)
    same = single["vectors"].tobytes() == default["vectors"].tobytes()
    print(f"  {args.threads} threads: {single['seconds'] / default['seconds']:.2f}x one; same bytes: {same}")


def alignment(args: argparse.Namespace, pairs: list[list[str]], who: str) -> tuple[float, list[Any]]:
    if who == "libbli":
        argmax = partial(ours(args).align, pairs, aligner="argmax", first_layer=LAYER, words="spaces")
        seconds, results = timed([lambda: [[link[:2] for link in pair.links] for pair in argmax()]] * ROUNDS)
        return seconds, results[0]
    # SimAlign takes one pair at a time, so each round can do its share of the file.
    align = cpu_peers.simalign(args.model, args.threads, LAYER)
    seconds, shares = timed([partial(list, map(align, pairs[first::ROUNDS])) for first in range(ROUNDS)])
    return ROUNDS * seconds, [shares[pair % ROUNDS][pair // ROUNDS] for pair in range(len(pairs))]


def compare_alignment(args: argparse.Namespace) -> None:
    pairs = [line.split(" ||| ") for line in args.pairs.read_text().splitlines()]
    (theirs, their_links), (seconds, links) = (alone(alignment, args, pairs, who) for who in ("SimAlign", "libbli"))
    shared = sum(len(set(a) & set(b)) for a, b in zip(links, their_links, strict=True)) / sum(map(len, their_links))
    print(f"Aligning {len(pairs)} pairs, argmax at layer {LAYER}")
    print(f"  SimAlign {len(pairs) / theirs:.1f} pairs/s, libbli {len(pairs) / seconds:.1f}: {theirs / seconds:.1f}x")
    print(f"  {shared:.1%} of SimAlign's links found")


def compare_start(args: argparse.Namespace) -> None:
    line = args.pairs.read_text().splitlines()[0]
    aligner = f"cpu_peers.simalign({str(args.model)!r}, {args.threads}, {LAYER})"
    script = f"import cpu_peers; print({aligner}(input().split('|||')))"
    flags = ["--model", str(args.model), "--device", "cpu", "--threads", str(args.threads), "--method", "argmax"]
    run = partial(subprocess.run, input=line, text=True, capture_output=True, check=True, cwd=HERE)
    commands = [sys.executable, "-c", script], [str(Path(sys.executable).with_name("bli")), "align", "-", *flags]
    theirs, seconds = (timed([partial(run, command)] * ROUNDS)[0] for command in commands)
    print("Process start to the first aligned pair")
    print(f"  SimAlign {theirs:.2f} s, libbli {seconds:.2f} s: {theirs / seconds:.1f}x")


def synthetic_vectors(rows: int) -> list[np.ndarray]:
    """Unit vectors with a common direction and a falling spectrum, as an encoder's have; half are near a source."""
    random = np.random.default_rng(0)
    source, target = random.standard_normal((2, rows, 768), np.float32)
    target[: rows // 2] = 0.85 * source[: rows // 2] + 0.53 * target[: rows // 2]
    rotation = np.linalg.qr(random.standard_normal((768, 768), np.float32))[0]
    sides = [(side / np.sqrt(np.arange(20, 788, dtype=np.float32))) @ rotation + 0.03 for side in (source, target)]
    # Rounded to f16, so that both tools search the same numbers.
    return [
        (side / np.linalg.norm(side, axis=1, keepdims=True)).astype(np.float16).astype(np.float32) for side in sides
    ]


def mining(args: argparse.Namespace, who: str) -> tuple[float, list[np.ndarray]]:
    """The time, and each source's and each target's best partner by margin."""
    sides = synthetic_vectors(args.vectors)
    if who == "libbli":
        mine = partial(ours(args).mine_vectors, sides[0], sides[1], threshold=0)
        seconds, found = timed([partial(mine, retrieval=retrieval) for retrieval in ("forward", "backward", "max")])
        forward, backward, _ = found
        return seconds, [forward.targets[forward.sources.argsort()], backward.sources[backward.targets.argsort()]]
    import faiss

    faiss.omp_set_num_threads(args.threads)
    indexes = [faiss.IndexFlatIP(768), faiss.IndexFlatIP(768)]
    for index, side in zip(indexes, reversed(sides), strict=True):
        index.add(side)

    def search(share: int) -> list[Any]:
        return [indexes[side].search(np.array_split(sides[side], ROUNDS)[share], NEIGHBOURS) for side in (0, 1)]

    seconds, shares = timed([partial(search, share) for share in range(ROUNDS)])
    cosines, near = ([np.concatenate([share[side][part] for share in shares]) for side in (0, 1)] for part in (0, 1))
    means = [side.mean(1) for side in cosines]
    best = [(cosines[side] / (means[side][:, None] + means[1 - side][near[side]])).argmax(1) for side in (0, 1)]
    return ROUNDS * seconds, [near[side][np.arange(args.vectors), best[side]] for side in (0, 1)]


def compare_mining(args: argparse.Namespace) -> None:
    (theirs, their_best), (seconds, best) = (alone(mining, args, who) for who in ("FAISS", "libbli"))
    differing = sum(int((a != b).sum()) for a, b in zip(best, their_best, strict=True))
    print(f"Mining {args.vectors} x {args.vectors} x 768")
    print(f"  FAISS {theirs:.1f} s, libbli {seconds:.1f} s: {theirs / seconds:.1f}x")
    print(f"  {differing} of {2 * args.vectors} best partners differ")


COMPARISONS = {"embed": compare_embedding, "align": compare_alignment, "start": compare_start, "mine": compare_mining}


def main() -> None:
    from huggingface_hub import snapshot_download

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sentences", type=Path, help="raw text, a sentence to a line")
    parser.add_argument("pairs", type=Path, help="tokenised lines of source ||| target")
    parser.add_argument("--only", nargs="+", choices=COMPARISONS, default=list(COMPARISONS))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--count", type=int, default=256, help="sentences to embed")
    parser.add_argument("--vectors", type=int, default=50_000, help="vectors a side to mine")
    parser.add_argument("--work", type=Path, default=HERE.parent / "target/peers", help="keeps the converted models")
    args = parser.parse_args()
    args.model = Path(
        snapshot_download("sentence-transformers/LaBSE", allow_patterns=["*.json", "*.txt", "*.safetensors"])
    )
    args.work.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        COMPARISONS[name](args)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
