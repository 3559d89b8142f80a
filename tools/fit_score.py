"""Fits the networks of the lexicon's score, and writes src/lexicon/weights.json.

    python tools/fit_score.py DATA WORK

DATA is the folder that docs/quality.md describes, and WORK keeps vectors and links between runs. The first run takes
about 25 minutes on two cores. It needs scikit-learn, and `bli` on the path or in $BLI. Build again afterwards.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPClassifier

WEIGHTS = Path(__file__).parent.parent / "src/lexicon/weights.json"
MINILM = ["--model", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
# As in src/mlp.rs.
HIDDEN = 8
WEIGHT_DECAY = 0.05
# Of so many random starts, the one with the least loss is kept.
STARTS = 3
# No source word of these files is in a test file.
SEEDS = ["comparable/de-en/all-seed.tsv", "monolingual/captions/all-seed.tsv", "parallel/news.de-en/seed.tsv"]

Gold = dict[str, set[str]]
Examples = list[tuple[dict[str, float], bool]]


def lines_of(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as file:
        return [line.rstrip("\n") for line in file]


def read_gold(paths: list[Path]) -> Gold:
    gold = defaultdict(set)
    for source, target in (line.split("\t") for path in paths for line in lines_of(path)):
        gold[source].add(target)
    return gold


def bli(arguments: list[str | Path], work: Path) -> list[str]:
    command = [os.environ.get("BLI", "bli"), *arguments, "--work-dir", work / "pieces"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode().split("\n")[:-1]


def runs(data: Path, work: Path) -> Iterator[list[str | Path]]:
    """Corpora of many sizes and with more or less in common, so that the networks meet every kind of evidence."""

    def saved(name: str, lines: list[str]) -> Path:
        (work / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return work / name

    dense, sparse = (
        [data / "comparable" / name / f"{side}.txt" for side in ("de", "en")] for name in ("de-en", "de-en-sparse")
    )
    captions, news = (
        [data / name / f"{side}.txt.gz" for side in ("de", "en")]
        for name in ("monolingual/captions", "parallel/news.de-en")
    )
    yield ["induce", *dense]
    yield ["induce", *dense, *MINILM]
    yield ["induce", *sparse]
    yield ["induce", *(saved(f"small.{path.name}", lines_of(path)[:400]) for path in sparse)]
    yield ["induce", *captions]
    yield ["induce", dense[0], captions[1]]

    german, english = map(lines_of, dense)
    numbers = (map(int, line.split("\t")[:2]) for line in lines_of(data / "comparable/de-en/pairs.tsv"))
    pairs = [f"{german[source - 1]}\t{english[target - 1]}" for source, target in numbers]
    bitext = saved("pairs.tsv", pairs)
    yield ["lexicon", bitext]
    yield ["lexicon", bitext, *MINILM]
    yield ["lexicon", saved("few-pairs.tsv", pairs[:200])]
    yield ["lexicon", *(saved(f"news.{path.stem}", lines_of(path)[::3]) for path in news)]
    yield ["lexicon", bitext, "--aligner", "fast-align"]
    yield ["lexicon", *news, "--aligner", "fast-align"]

    # Links from other tools have no scores, and their tokens are not joined into words.
    tokens = saved("tokens.tsv", [re.sub(r"(?<=\w)(?=[^\w\s])|(?<=[^\w\s])(?=\S)", " ", pair) for pair in pairs])
    for method in ("context", "fast-align"):
        links = saved(f"{method}.links", bli(["align", tokens, "--method", method], work))
        yield ["lexicon", tokens, "--links", links]


def add_examples(examples: dict[str, Examples], arguments: list[str | Path], gold: Gold, work: Path) -> None:
    for line in bli([*arguments, "--min-score", "0", "--format", "jsonl"], work):
        entry = json.loads(line)
        source, target = entry["source"].lower(), entry["target"].lower()
        # The gold has no entry of several words, so it cannot judge one.
        if source in gold and " " not in target and "-" not in target:
            inputs = entry["features"]["score_inputs"]
            examples[inputs["network"]].append((dict(inputs["values"]), target in gold[source]))


def fit(name: str, examples: Examples) -> dict[str, list]:
    names = list(examples[0][0])
    inputs = np.array([[values[name] for name in names] for values, _ in examples])
    is_right = np.array([is_right for _, is_right in examples])
    settings = {"alpha": WEIGHT_DECAY, "batch_size": 512, "learning_rate_init": 0.003, "max_iter": 300}
    starts = (MLPClassifier((HIDDEN,), random_state=start, **settings).fit(inputs, is_right) for start in range(STARTS))
    network = min(starts, key=lambda network: network.loss_)
    bands = np.minimum(network.predict_proba(inputs)[:, 1] * 5, 4).astype(int)
    shares = " ".join(f"{is_right[bands == band].mean():.2f}" for band in range(5))
    print(f"{name}: {len(examples)} candidates, {is_right.sum()} right; the share in each band of 0.2: {shares}")
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    parameters = np.concatenate([part.ravel() for layer in layers for part in layer])
    return {"inputs": names, "parameters": parameters.round(4).tolist()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    gold = read_gold([given.data / seed for seed in SEEDS])
    examples: dict[str, Examples] = defaultdict(list)
    for arguments in runs(given.data, given.work):
        add_examples(examples, arguments, gold, given.work)
    networks = (f"{json.dumps(name)}: {json.dumps(fit(name, own))}" for name, own in sorted(examples.items()))
    WEIGHTS.write_text("{\n" + ",\n".join(networks) + "\n}\n")


if __name__ == "__main__":
    main()
