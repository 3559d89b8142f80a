"""Text and weights to time with."""

import gzip
import json
import random
import shutil
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from safetensors.torch import save_file


def lines(file: Path) -> list[str]:
    content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    return content.decode().removesuffix("\n").split("\n")


def joined_halves(sides: list[list[str]], count: int) -> list[list[str]]:
    """Two sides of `count` distinct lines. Each pair is the first half of one real pair and the second of another."""
    pairs = [[line.split() for line in pair] for pair in zip(*sides, strict=True)]
    pairs = [pair for pair in pairs if min(map(len, pair)) >= 4]
    starts = [[" ".join(words[: len(words) // 2]) for words in pair] for pair in pairs]
    ends = [[" ".join(words[len(words) // 2 :]) for words in pair] for pair in pairs]
    chance = random.Random(1)
    source: dict[str, None] = {}
    target: dict[str, None] = {}
    for _ in range(10 * count):
        start, end = chance.choice(starts), chance.choice(ends)
        first, second = f"{start[0]} {end[0]}", f"{start[1]} {end[1]}"
        if first not in source and second not in target:
            source[first] = target[second] = None
        if len(source) == count:
            return [list(source), list(target)]
    raise ValueError(f"the bitext is too small for {count} distinct lines")


def random_labse(files: Path, folder: Path, tiny: bool, device: str) -> Path:
    """A model of LaBSE's shape with random weights. Of `files`, only tokenizer.json is needed."""
    width, layers = (64, 3) if tiny else (768, 12)
    vocabulary = len(json.loads((files / "tokenizer.json").read_text())["model"]["vocab"])
    shape = {"hidden_size": width, "num_attention_heads": width // 64, "intermediate_size": 4 * width}
    torch.manual_seed(1)
    with torch.device(device):
        model = transformers.BertModel(
            transformers.BertConfig(vocab_size=vocabulary, num_hidden_layers=layers, **shape)
        )
    model.half().save_pretrained(folder)
    shutil.copy(files / "tokenizer.json", folder)
    kinds = {"": "Transformer", "1_Pooling": "Pooling", "2_Dense": "Dense", "3_Normalize": "Normalize"}
    settings = {
        "modules.json": [
            {"idx": index, "name": str(index), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for index, (path, kind) in enumerate(kinds.items())
        ],
        "sentence_bert_config.json": {"max_seq_length": 256, "do_lower_case": False},
        "tokenizer_config.json": {"do_lower_case": False, "model_max_length": 512},
        "1_Pooling/config.json": {
            "word_embedding_dimension": width,
            "pooling_mode_cls_token": True,
            "pooling_mode_mean_tokens": False,
        },
        "2_Dense/config.json": {
            "in_features": width,
            "out_features": width,
            "bias": True,
            "activation_function": "torch.nn.modules.activation.Tanh",
        },
    }
    for name, content in settings.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    dense = {f"linear.{name}": tensor for name, tensor in model.pooler.dense.state_dict().items()}
    save_file(dense, folder / "2_Dense/model.safetensors")
    return folder


def random_mbart(folder: Path, tiny: bool, device: str) -> tuple[Any, Any]:
    """A model of mBART-50's shape with random weights, and its tokenizer, whose words are w0, w1 and so on."""
    width, layers, words = (64, 1, 500) if tiny else (1024, 12, 249_998)
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    languages = [
        "en_XX",
        "de_DE",
        *(f"q{letter}_{country}" for letter in "abcdefghijklmnopqrstuvwxy" for country in ("XX", "YY")),
    ]
    names = [*special, *(f"w{number}" for number in range(words)), *languages]
    model = tokenizers.models.WordLevel({name: number for number, name in enumerate(names)}, "<unk>")
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.add_special_tokens(special + languages)
    sizes = {"layers": layers, "attention_heads": width // 64, "ffn_dim": 4 * width}
    shape = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.MBartConfig(vocab_size=len(names), d_model=width, decoder_start_token_id=2, **shape)
    torch.manual_seed(1)
    with torch.device(device):
        network = transformers.MBartForConditionalGeneration(config).half().eval()
    network.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return network, tokenizer
