"""The same jobs in PyTorch. Where a peer is not installed, its steps are done here, under another name."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.functional import normalize

MOST_TOKENS = 256
BLOCK_BYTES = 1 << 31


def by_length(lengths: list[int], size: int) -> list[list[int]]:
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    return [order[start : start + size] for start in range(0, len(order), size)]


class Encoder:
    """LaBSE in transformers, whose pooler is its dense module."""

    def __init__(self, folder: Path, device: str, half: bool = True, **overrides: Any) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = transformers.AutoModel.from_pretrained(folder, **overrides).eval()
        self.model, self.device = (model.half() if half else model.float()).to(device), device

    def tokens(self, texts: list[Any], **options: Any) -> Any:
        options |= {"padding": True, "truncation": True, "max_length": MOST_TOKENS, "return_tensors": "pt"}
        return self.tokenizer(texts, **options).to(self.device)

    def lengths(self, sentences: list[str]) -> list[int]:
        return [len(ids) for ids in self.tokenizer(sentences, truncation=True, max_length=MOST_TOKENS).input_ids]

    def vectors(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return normalize(self.model(input_ids=ids, attention_mask=mask).pooler_output)

    def embed(self, sentences: list[str], size: int) -> torch.Tensor:
        batches = by_length(list(map(len, sentences)), size)
        tokens = (self.tokens([sentences[index] for index in batch]) for batch in batches)
        return torch.cat([self.vectors(batch.input_ids, batch.attention_mask) for batch in tokens]).float().cpu()

    def compiled(self, sentences: list[str], size: int, backend: str) -> Callable[[], Any]:
        """The compiled model on batches that are already tokenised, sorted and on the GPU."""
        order = by_length(self.lengths(sentences), size)
        batches = [self.tokens([sentences[index] for index in batch], pad_to_multiple_of=8) for batch in order]
        vectors = torch.compile(self.vectors, dynamic=True, backend=backend)
        return lambda: torch.cat([vectors(batch.input_ids, batch.attention_mask) for batch in batches])


def text_embedder(folder: Path, fallback: Encoder) -> tuple[str, Callable[[list[str], int], Any]]:
    if not find_spec("sentence_transformers"):
        return "transformers in f16 (sentence-transformers is not installed)", fallback.embed
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(folder), device=fallback.device).half()
    return "sentence-transformers in f16", lambda sentences, size: model.encode(sentences, batch_size=size)


def bare_product(source: torch.Tensor, target: torch.Tensor) -> None:
    side = int((BLOCK_BYTES / 2) ** 0.5)
    for rows in source.split(side):
        for columns in target.split(side):
            torch.mm(rows, columns.T)


def nearest(queries: torch.Tensor, keys: torch.Tensor, k: int) -> list[torch.Tensor]:
    """One direction of mining. The margins are left out, in the peer's favour."""
    return [(rows @ keys.T).topk(k).indices for rows in queries.split(max(1, BLOCK_BYTES // 2 // len(keys)))]


def itermax(similarity: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
    """Two rounds of mutual argmaxes on a batch of padded matrices."""

    def mutual(values: torch.Tensor) -> torch.Tensor:
        rows, columns = (torch.arange(size, device=values.device) for size in values.shape[1:])
        return (values.argmax(2)[:, :, None] == columns) & (values.argmax(1)[:, None] == rows[:, None]) & (values > 0)

    similarity = similarity * present
    links = mutual(similarity)
    weights = (0.9 * ~links.any(2, keepdim=True) + 0.9 * ~links.any(1, keepdim=True)).clamp(max=1)
    return links | mutual(similarity * weights)


def align(encoder: Encoder, pairs: list[list[str]], size: int) -> Iterator[torch.Tensor]:
    """Subword links from the encoder's last layer. Mapping them to words is left out, in the peer's favour."""
    for batch in by_length([len(source) + len(target) for source, target in pairs], size):
        tokens = encoder.tokens([pairs[index][side] for side in (0, 1) for index in batch])
        source, target = normalize(encoder.model(**tokens).last_hidden_state[:, 1:], dim=2).chunk(2)
        # Shifting the mask by two drops the special tokens at both ends.
        rows, columns = tokens.attention_mask[:, 2:].bool().chunk(2)
        similarity = (source[:, :-1] @ target[:, :-1].mT + 1) / 2
        yield itermax(similarity, rows[:, :, None] & columns[:, None]).nonzero().cpu()


def pair_aligner(folder: Path, device: str, layer: int) -> tuple[str, Callable[[list[str]], Any]]:
    if not find_spec("simalign"):
        encoder = Encoder(folder, device, half=False, num_hidden_layers=layer)
        return "PyTorch pair by pair (SimAlign is not installed)", lambda pair: list(align(encoder, [pair], 1))
    from simalign import SentenceAligner

    aligner = SentenceAligner(str(folder), matching_methods="i", device=device, layer=layer)
    return "SimAlign", lambda pair: aligner.get_word_aligns(pair[0].split(), pair[1].split())
