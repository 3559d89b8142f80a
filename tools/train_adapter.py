"""Trains a LoRA adapter that makes an encoder align words better.

    pip install torch transformers
    python tools/train_adapter.py pairs.txt --links gold.txt -o adapter
    bli align other.txt --adapter adapter

The pairs are lines of `source ||| target`, with words between spaces. The links are a line for each pair: zero-based
i-j for a sure link, and ipj for a possible one. Without --links, the adapter learns from the links of `bli align`.

The loss follows libbli's default aligner. Subwords are compared by their mean cosine over the aligned layers. A softmax
over each row and each column should put its mass on sure partners, and the two should agree on no other cell.
"""

import argparse
import json
import math
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

RANK = 8
ALPHA = 32
DROPOUT = 0.1
ADAPTED = ["attention.output.dense", "intermediate.dense", "output.dense"]
SHARPNESS = 30
LEARNING_RATE = 4e-4
PAIRS_PER_STEP = 16
# A step's sentences go through the encoder in groups of similar length, to spare padding.
SENTENCES_PER_PASS = 8


@dataclass
class Example:
    ids: list[list[int]]  # Of each side, with its first and last special token.
    sure: Tensor  # Source subwords by target subwords.
    possible: Tensor


class LowRank(nn.Module):
    def __init__(self, base: nn.Linear) -> None:
        super().__init__()
        self.base, self.dropout = base, nn.Dropout(DROPOUT)
        self.lora_A = nn.Linear(base.in_features, RANK, bias=False)
        self.lora_B = nn.Linear(RANK, base.out_features, bias=False)
        nn.init.zeros_(self.lora_B.weight)

    def forward(self, states: Tensor) -> Tensor:
        return self.base(states) + self.lora_B(self.lora_A(self.dropout(states)) * (ALPHA / RANK))


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


def example(pair: str, links: str, tokenizer: Any, positions: int) -> Example | None:
    """None for a pair that teaches nothing, or is too long for the encoder."""
    sides = [re.findall(r"[^ \t]+", side) for side in pair.split("|||")]
    if len(sides) != 2:
        raise ValueError("expected source ||| target")
    sure, possible = torch.zeros(2, len(sides[0]), len(sides[1]), dtype=torch.bool)
    for link in links.split():
        parts = re.fullmatch(r"(\d+)([-p])(\d+)", link)
        if not parts or int(parts[1]) >= len(sides[0]) or int(parts[3]) >= len(sides[1]):
            raise ValueError(f"{link} is no zero-based link between this pair's words")
        (sure if parts[2] == "-" else possible)[int(parts[1]), int(parts[3])] = True
    if not sure.any():
        return None
    encoded = [tokenizer(words, is_split_into_words=True) for words in sides]
    rows, columns = (side.word_ids()[1:-1] for side in encoded)
    found = Example([side.input_ids for side in encoded], sure[rows][:, columns], possible[rows][:, columns])
    return found if found.sure.any() and max(map(len, found.ids)) <= positions else None


def read_examples(arguments: argparse.Namespace, positions: int) -> list[Example]:
    pairs = lines_of(arguments.pairs.read_text(encoding="utf-8-sig"))
    if arguments.links:
        links = lines_of(arguments.links.read_text(encoding="utf-8-sig"))
    else:
        command = [arguments.bli, "align", str(arguments.pairs), "--model", arguments.model]
        links = lines_of(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
    if len(pairs) != len(links):
        sys.exit(f"{len(pairs)} pairs, but {len(links)} lines of links")
    tokenizer, examples = AutoTokenizer.from_pretrained(arguments.model), []
    for number, (pair, line) in enumerate(zip(pairs, links, strict=True), 1):
        try:
            examples.append(example(pair, line, tokenizer, positions) if pair.strip() else None)
        except ValueError as fault:
            sys.exit(f"{arguments.pairs}:{number}: {fault}")
    return [found for found in examples if found] or sys.exit("no pair has a sure link")


def add_adapter(model: Any, last_layer: int) -> None:
    model.requires_grad_(False)
    model.encoder.layer = model.encoder.layer[:last_layer]
    for layer in model.encoder.layer:
        for name in ADAPTED:
            parent = layer.get_submodule(name.removesuffix(".dense"))
            parent.dense = LowRank(parent.dense)


def subword_states(model: Any, sentences: list[list[int]], first_layer: int) -> list[Tensor]:
    """Each sentence's layers side by side, so that a dot product is the mean of their cosines."""
    order, states = sorted(range(len(sentences)), key=lambda index: len(sentences[index])), {}
    for start in range(0, len(order), SENTENCES_PER_PASS):
        group = order[start : start + SENTENCES_PER_PASS]
        rows, padding = [torch.tensor(sentences[index]) for index in group], model.config.pad_token_id
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding).to(model.device)
        layers = model(ids, attention_mask=ids != padding, output_hidden_states=True).hidden_states[first_layer:]
        joined = torch.cat([nn.functional.normalize(layer, dim=-1) for layer in layers], -1) / math.sqrt(len(layers))
        states.update({index: joined[row, 1 : len(sentences[index]) - 1] for row, index in enumerate(group)})
    return [states[index] for index in range(len(sentences))]


def loss(source: Tensor, target: Tensor, links: Example) -> Tensor:
    sure, possible = links.sure.to(source.device), links.possible.to(source.device)
    logits = SHARPNESS * source @ target.T
    by_side = [logits.log_softmax(axis) for axis in (0, 1)]
    share = ((by_side[0] + by_side[1]) / 2).exp()[~(sure | possible)]
    linked = [sure.any(axis) for axis in (0, 1)]
    total = -torch.log1p(-share.clamp(max=1 - 1e-6)).sum() / ((linked[0].sum() + linked[1].sum()) / 2)
    for axis in (0, 1):
        total = total - (by_side[axis].exp() * sure).sum(axis)[linked[axis]].clamp(min=1e-12).log().mean()
    return total


def train(model: Any, examples: list[Example], first_layer: int, steps: int) -> None:
    optimizer = torch.optim.AdamW([weights for weights in model.parameters() if weights.requires_grad])
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps)
    waiting: list[Example] = []
    model.train()
    for step in range(1, steps + 1):
        waiting = waiting or random.sample(examples, len(examples))
        batch, waiting = waiting[:PAIRS_PER_STEP], waiting[PAIRS_PER_STEP:]
        states = subword_states(model, [side for pair in batch for side in pair.ids], first_layer)
        mean = torch.stack(list(map(loss, states[0::2], states[1::2], batch))).mean()
        optimizer.zero_grad()
        mean.backward()
        optimizer.step()
        schedule.step()
        if step % 20 == 0 or step == steps:
            print(f"step {step} of {steps}: loss {mean.item():.3f}", file=sys.stderr)


def save(model: Any, base_name: str, folder: Path) -> None:
    """In PEFT's format."""
    trained = {name: weights for name, weights in model.named_parameters() if weights.requires_grad}
    tensors = {f"base_model.model.{name}": weights.detach().cpu() for name, weights in trained.items()}
    save_file(tensors, folder / "adapter_model.safetensors", {"format": "pt"})
    config = {
        "peft_type": "LORA",
        "task_type": "FEATURE_EXTRACTION",
        "base_model_name_or_path": base_name,
        "r": RANK,
        "lora_alpha": ALPHA,
        "lora_dropout": DROPOUT,
        "target_modules": ADAPTED,
        "layers_to_transform": list(range(len(model.encoder.layer))),
    }
    (folder / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path, help="lines of source ||| target")
    parser.add_argument("--links", type=Path, help="their gold links")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the adapter's folder")
    parser.add_argument("--model", default="sentence-transformers/LaBSE", help="default: %(default)s")
    parser.add_argument(
        "--layers",
        type=int,
        nargs=2,
        default=[5, 7],
        metavar=("FIRST", "LAST"),
        help="those that libbli aligns with: 5 7 for LaBSE and MiniLM (the default), 7 9 for mBERT and XLM-R",
    )
    parser.add_argument("--steps", type=int, help="default: ten passes over the pairs, or at most 600")
    parser.add_argument("--random-seed", type=int, default=0)
    parser.add_argument("--bli", default="bli", help="the command that makes links where none are given")
    arguments = parser.parse_args()
    random.seed(arguments.random_seed)
    torch.manual_seed(arguments.random_seed)
    model = AutoModel.from_pretrained(arguments.model, dtype=torch.float32, add_pooling_layer=False)
    examples = read_examples(arguments, model.config.max_position_embeddings - 2)
    arguments.output.mkdir(parents=True, exist_ok=True)
    add_adapter(model, arguments.layers[1])
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    steps = arguments.steps or min(600, 10 * math.ceil(len(examples) / PAIRS_PER_STEP))
    train(model, examples, arguments.layers[0], steps)
    save(model, arguments.model, arguments.output)


if __name__ == "__main__":
    main()
