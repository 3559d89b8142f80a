"""How fast the kernels are, beside the peers and the GPU's limit."""

import json
import random
import re
import statistics
import time
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn.functional import linear, normalize

from . import inputs, peers
from .bench import Bench

NEIGHBOURS = 4
WIDTH = 768
BEAM = 5


def config(bench: Bench) -> dict[str, Any]:
    return json.loads((bench.labse / "config.json").read_text())


def cublas_seconds(bench: Bench, depth: int, outputs: int) -> float:
    def uniform(spread: float, *shape: int) -> torch.Tensor:
        return torch.empty(shape, device=bench.device, dtype=torch.float16).uniform_(-spread, spread)

    operands = uniform(1, bench.sizes.product_rows, depth), uniform(0.05, outputs, depth), uniform(1, outputs)

    def launch_all() -> None:
        for _ in range(bench.sizes.launches):
            linear(*operands)

    return bench.seconds(launch_all) / bench.sizes.launches


def products(bench: Bench) -> None:
    sizes = bench.sizes
    counts = sizes.product_rows, sizes.launches, 1 if bench.rehearsal else 2 * bench.options.rounds + 1
    for variant in bench.timed_encoders:
        done = bench.program("products", variant, bench.built("gpu_products"), *counts, variant.precision)
        for line in done.stdout.splitlines()[1:]:
            depth, outputs, bare, fused = map(float, line.split("\t"))
            cublas = cublas_seconds(bench, int(depth), int(outputs))
            what, operations = f"Product {sizes.product_rows}×{depth:.0f}→{outputs:.0f}", 2 * depth * outputs
            bench.figure(what, variant, 100 * cublas / bare, "% of cuBLAS in f16", least=85)
            bench.figure(
                f"{what} with its epilogue", variant, sizes.product_rows * operations / fused / 1e12, "TFLOP/s"
            )


def embed(bench: Bench) -> None:
    sizes, shape, limit = bench.sizes, config(bench), bench.limit
    source, target = bench.text(sizes.sentences // 2)
    sentences, encoder = source + target, peers.Encoder(bench.labse, bench.device)
    lengths, width = encoder.lengths(sentences), shape["hidden_size"]
    operations = 2 * shape["num_hidden_layers"] * width * (4 * width + 2 * shape["intermediate_size"])
    rates = {}
    for variant in bench.timed_encoders:
        rate = rates[variant] = sum(lengths) / bench.seconds(partial(bench.model(variant).embed, sentences))
        bench.figure("Embedding", variant, rate, "tokens/s")
        bench.figure("Embedding", variant, 100 * operations * rate / limit, "% of the limit", least=50)

    def compare(name: str, rate: float, least: float, least_in_fp8: float) -> None:
        bench.figure(f"Embedding: {name}, batches of {sizes.batch_size}", "", rate, "tokens/s")
        for variant, ours in rates.items():
            target = least_in_fp8 if variant.in_8_bits else least
            bench.figure(f"Embedding against {name}", variant, ours / rate, "×", least=target)

    name, embedder = peers.text_embedder(bench.labse, encoder)
    seconds = bench.seconds(partial(embedder, sentences[:: sizes.peer_share], sizes.batch_size))
    compare(name, sum(lengths[:: sizes.peer_share]) / seconds, 3, 3)
    # Last, since compiling takes longest. With fewer sentences, its sorted batches would have more padding.
    compiled = encoder.compiled(sentences[::2], sizes.batch_size, "eager" if bench.rehearsal else "inductor")
    compare("torch.compile with ids on the GPU", sum(lengths[::2]) / bench.seconds(compiled), 1, 2.2)


def mine(bench: Bench) -> None:
    count, planted, share = bench.sizes.vectors, bench.sizes.vectors // 5, 2 * bench.sizes.peer_share
    torch.manual_seed(1)
    source, target = torch.randn(2, count, WIDTH, device=bench.device, dtype=torch.float16)
    target[:planted] += source[:planted]
    source, target = normalize(source), normalize(target)
    on_host = [normalize(side.float()).cpu().numpy() for side in (source, target)]
    few = source[: count // share]
    product = bench.seconds(partial(peers.bare_product, source, target), partial(peers.bare_product, few, target))
    topk = 2 * share * bench.seconds(partial(peers.nearest, few, target, NEIGHBOURS))
    del source, target, few
    torch.cuda.empty_cache()
    what = f"Mining {count:,}×{count:,}×{WIDTH}"
    bench.figure(f"{what}: the bare cuBLAS product", "", product, "s")
    bench.figure(f"{what}: PyTorch's matmul and topk in f16, from a share of the rows", "", topk, "s")
    for variant in bench.timed:
        search = partial(bench.model(variant).mine_vectors, on_host[0], on_host[1], threshold=0)
        mined = search()
        sources, targets = mined.sources, mined.targets
        found, ours = int(np.sum((sources == targets) & (sources < planted))), bench.seconds(search, lambda: None)
        bench.check(f"{what}: planted pairs found", variant, f"{found:,}", f"{planted:,}", found == planted)
        bench.figure(what, variant, ours, "s")
        most = 0.7 if variant.in_8_bits else 1.1
        bench.figure("Mining over the bare product", variant, ours / product, "× its time", most=most)
        bench.figure("Mining against PyTorch", variant, topk / ours, "×", least=5)


def align(bench: Bench) -> None:
    sizes, layer = bench.sizes, config(bench)["num_hidden_layers"] // 2
    pairs = [list(pair) for pair in zip(*bench.text(sizes.pairs), strict=True)]
    few, some = pairs[: sizes.single_pairs], pairs[:: sizes.peer_share]
    name, aligner = peers.pair_aligner(bench.labse, bench.device, layer)
    singly = len(few) / bench.seconds(lambda: [aligner(pair) for pair in few], partial(aligner, few[0]))
    encoder = peers.Encoder(bench.labse, bench.device, num_hidden_layers=layer)
    batched = len(some) / bench.seconds(lambda: list(peers.align(encoder, some, sizes.batch_size)))
    bench.figure(f"Itermax: {name}", "", singly, "pairs/s")
    bench.figure(f"Itermax: PyTorch in f16, batches of {sizes.batch_size}", "", batched, "pairs/s")
    in_f16 = {}
    for variant in bench.timed_encoders:
        itermax = partial(bench.model(variant).align, aligner="itermax", first_layer=layer, words="spaces")
        ours = len(pairs) / bench.seconds(partial(itermax, pairs))
        alone = [bench.seconds(partial(itermax, [pair])) for pair in few]
        bench.figure("Itermax", variant, ours, "pairs/s")
        bench.figure(f"Itermax against {name}", variant, ours / singly, "×", least=200)
        bench.figure("Itermax against PyTorch in f16", variant, ours / batched, "×", least=1)
        bench.figure("Itermax on one pair alone", variant, 1000 * statistics.median(alone), "ms", most=1)
        if not variant.in_8_bits:
            in_f16[variant.path] = ours
        elif variant.path in in_f16:
            bench.figure("Itermax against libbli in f16", variant, ours / in_f16[variant.path], "×", least=1.4)


def induce(bench: Bench) -> None:
    """Once, on the last kernels, which are the fastest."""
    count, files = bench.sizes.corpus_lines, [bench.scratch / "large-source.txt", bench.scratch / "large-target.txt"]
    for file, lines in zip(files, bench.text(count), strict=True):
        file.write_text("\n".join(lines) + "\n")
    what, variant = f"bli induce on {count:,} lines a side", bench.timed[-1]
    # One pair for each source line, and of those a fifth, whatever they score.
    keep = ["--retrieval", "forward", "--threshold", 0, "--keep", 0.2]
    model = ["--model", bench.labse, "--device", "cuda", "--precision", variant.precision]
    start = time.perf_counter()
    done = bench.program("induce", variant, bench.built("bli"), "induce", *files, *keep, *model)
    seconds, entries, summary = time.perf_counter() - start, done.stdout.count("\n"), done.stderr.splitlines()[-1]
    bench.check(f"{what}: entries", variant, f"{entries:,}", "> 0", entries > 0)
    bench.figure(what, variant, seconds, "s", most=22)
    bench.add(f"{what}: its summary", variant, summary.split(";")[0] if bench.rehearsal else summary, "", "")


def translate(bench: Bench) -> None:
    """Sentences of 24 tokens become 32, without the time that either side takes to load."""
    folder, file, length = bench.scratch / "mbart", bench.scratch / "words.txt", 4 if bench.rehearsal else 32
    network, tokenizer = inputs.random_mbart(folder, bench.rehearsal, bench.device)
    chance, count = random.Random(1), bench.sizes.translated_lines
    lines = [" ".join(f"w{chance.randrange(500)}" for _ in range(22)) for _ in range(count)]
    file.write_text("\n".join(lines) + "\n")
    framed = [tokenizer.encode(f"en_XX {line} </s>").ids for line in lines[: bench.sizes.batch_size]]
    ids, german = torch.tensor(framed, device=bench.device), tokenizer.token_to_id("de_DE")
    generate = partial(network.generate, num_beams=BEAM, forced_bos_token_id=german, max_new_tokens=length)
    theirs = len(ids) / bench.seconds(partial(generate, ids), partial(generate, ids[:2]))
    bench.figure(f"A beam of {BEAM}: transformers in f16, batches of {len(ids)}", "", theirs, "sentences/s")
    flags = ["--source-lang", "en", "--target-lang", "de", "--beam", BEAM, "--max-length", length, "--device", "cuda"]
    for variant in (variant for variant in bench.timed if not variant.in_8_bits):
        done = bench.program("translate", variant, bench.built("bli"), "translate", file, "--model", folder, *flags)
        ours = count / max(float(re.findall(r"translate ([\d.]+)", done.stderr)[-1]), 0.01)
        bench.figure(f"A beam of {BEAM}", variant, ours, "sentences/s")
        bench.figure(f"A beam of {BEAM} against transformers", variant, ours / theirs, "×", least=6)
