"""Large inputs from small ones, and a model that is quick enough for them."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

TEST_MODEL = Path(__file__).resolve().parents[2] / "tests/data/models/bert"
WIDTH, POSITIONS, COMMON_WORDS = 32, 512, 60_000
ROWS_AT_ONCE = 50_000
LANGUAGES = ("de", "en")


def write_pairs(sides: list[list[str]], count: int, name: str) -> None:
    """Writes NAME.de and NAME.en: distinct lines, each of a third of three given ones."""
    words = [[line.split() for line in side] for side in sides]
    choose, seen = random.Random(count), set[int]()
    with open(f"{name}.de", "w", encoding="utf-8") as source, open(f"{name}.en", "w", encoding="utf-8") as target:
        while len(seen) < 2 * count:
            picks = [choose.randrange(min(map(len, words))) for _ in range(3)]
            pair = [" ".join(word for n, pick in enumerate(picks) for word in third(side[pick], n)) for side in words]
            keys = {hash((side, line)) for side, line in enumerate(pair)}
            if all(pair) and seen.isdisjoint(keys):
                seen |= keys
                source.write(pair[0] + "\n")
                target.write(pair[1] + "\n")


def third(words: list[str], number: int) -> list[str]:
    return words[len(words) * number // 3 : len(words) * (number + 1) // 3]


def write_model(sides: list[list[str]], folder: Path) -> None:
    """One random layer over whole words."""
    folder.mkdir(exist_ok=True)
    tokenizer = json.loads((TEST_MODEL / "tokenizer.json").read_text(encoding="utf-8"))
    vocabulary = tokenizer["model"]["vocab"]
    counts = Counter(word for side in sides for line in side for word in re.findall(r"\w+", line))
    for word, _ in counts.most_common(COMMON_WORDS):
        vocabulary.setdefault(word, len(vocabulary))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    config = json.loads((TEST_MODEL / "config.json").read_text())
    scale, noise, weights = config["hidden_size"] // WIDTH, np.random.default_rng(0), {}
    rows = {"word_embeddings": len(vocabulary), "position_embeddings": POSITIONS, "token_type_embeddings": 2}
    for name, tensor in sorted(load_file(TEST_MODEL / "model.safetensors").items()):
        shape = [size // scale for size in tensor.shape]
        shape[0] = rows.get(name.split(".")[1], shape[0])
        spread = 1.0 if "word_embeddings" in name else 0.1
        values = np.ones(shape) if name.endswith("LayerNorm.weight") else noise.normal(0, spread, shape)
        weights[name] = values.astype(np.float32)
    save_file(weights, folder / "model.safetensors")
    config |= {"vocab_size": len(vocabulary), "max_position_embeddings": POSITIONS, "num_hidden_layers": 1}
    config |= {"hidden_size": WIDTH, "intermediate_size": config["intermediate_size"] // scale}
    (folder / "config.json").write_text(json.dumps(config))


def write_clustered(rows: int, width: int, name: str) -> None:
    """Writes NAME.de.f16 and NAME.en.f16. Row i of the first half of each is the other's row i, with noise.

    Rows lie around one centre for each 200, in a space whose variance falls off as that of sentence vectors does.
    """
    noise = np.random.default_rng(1)
    spread = (1 + np.arange(width, dtype=np.float32) / 16) ** -0.5
    turn = np.linalg.qr(noise.normal(size=(width, width)))[0].astype(np.float32)

    def draw(count: int) -> np.ndarray:
        return noise.standard_normal((count, width), dtype=np.float32) * spread

    centres = draw(max(1, rows // 200))
    with open(f"{name}.de.f16", "wb") as source, open(f"{name}.en.f16", "wb") as target:
        for first in range(0, rows, ROWS_AT_ONCE):
            count = min(ROWS_AT_ONCE, rows - first)
            meanings = [centres[noise.integers(len(centres), size=count)] + draw(count) for _ in LANGUAGES]
            translated = max(0, rows // 2 - first)
            meanings[1][:translated] = meanings[0][:translated]
            for file, meaning in zip((source, target), meanings, strict=True):
                ((meaning + 0.5 * draw(count)) @ turn).astype(np.float16).tofile(file)
