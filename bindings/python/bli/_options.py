# Code generated from src/api by tests/generated. DO NOT EDIT.

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

from . import _choices
from ._control import Control
from ._native import StrPath

if TYPE_CHECKING:
    from ._lexicon import Lexicon
    from ._model import Model
    from ._trained import Filter, TrainedAligner
    from ._translation import Translator


class Options(Control, total=False):
    """The options of all jobs. A call on text in memory uses those of the stages that it runs. A request on files
    refuses any that it would ignore. None means the default.
    """

    method: _choices.Method | None
    """How two monolingual corpora become a lexicon."""
    preset: _choices.Preset | None
    """The defaults of the other options."""
    random_seed: int | None
    """The random seed of training and sampling. Training word vectors repeats exactly only on one thread. Default:
    0.
    """
    side: _choices.Side | None
    """The language to embed the text as, which matters to the encoders of mBART and NLLB. Default: the source,
    unless only `target_language` is given.
    """
    presplit: bool | None
    """Take each line of the documents as a sentence."""
    strictness: float | None
    """How readily a pair is rejected. From 0 to 1. Default: 0.5."""
    lexicon_format: _choices.LexiconFormat | None
    """The format of the lexicon. Default: by the output's extension, or else tsv."""
    report_page: StrPath | None
    """Also write a page on which to search, check and export the entries."""
    pair_format: _choices.PairFormat | None
    """The format of the scored pairs. Default: by the output's extension, or else tsv."""
    source_output: StrPath | None
    """A file for the source side alone: its sentences, line for line with the target's, or its word vectors."""
    target_output: StrPath | None
    """The same for the target side."""
    line_numbers: bool | None
    """Append the two one-based line numbers to each pair. Those of a group of sentences are joined by commas."""
    ids: bool | None
    """Append the two ids, where the files have an id and a tab before each sentence, as BUCC's do."""
    rejected: StrPath | None
    """Write what is left out to this file: line, reason, source and target."""
    link_scores: bool | None
    """Write each link as i-j-score."""
    draw_links: bool | None
    """Draw each pair's links as a grid of its words, under its line."""
    keep_tables: bool | None
    """Keep what the lexical tables of Moses and Marian are saved from."""
    reverse_table: StrPath | None
    """Also write the lexical table of p(source | target)."""
    examples: int | None
    """The example sentences to keep for each entry. Default: 3 for JSON Lines, TBX, HTML and a lexicon that a
    request on files returns; otherwise none.
    """
    source_language: str | None
    """The source language, such as de, for files and models that have several, and for the files that are written."""
    target_language: str | None
    """The target language."""
    encoding: str | None
    """The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252."""
    keep_going: bool | None
    """Read a malformed line as blank, and count it."""
    bitext_format: _choices.BitextFormat | None
    """The format of a file of sentence pairs. Default: by its extension or first bytes."""
    columns: str | None
    """The source's and the target's column in a file that has more, by number or name, such as 3,4."""
    words: _choices.Words | None
    """Whether the text is tokenised, so that words are what lies between spaces. Lexical tables always take it so."""
    links: StrPath | None
    """Take the links from this file, which indexes words split at spaces, and open no model."""
    one_based: bool | None
    """The gold links count words from one."""
    one_based_found: bool | None
    """The links to score count words from one."""
    reverse_gold: bool | None
    """The gold links have the target word first."""
    all_sure: bool | None
    """Count possible links as sure."""
    ignore_possible: bool | None
    """Leave possible links out."""
    top: int | None
    """Keep at most this many translations of a word. Default: all that score enough; from files of word vectors, 1."""
    min_score: float | None
    """Leave out entries that score below this. From 0 to 1. Default: 0.2 for a word's best translation, 0.3 for its
    others; none in a termbase.
    """
    min_count: int | None
    """Leave out entries with fewer links. 1 keeps only words that were linked in sentence pairs."""
    filter: Filter | None
    """A filter that was trained earlier, in place of a seed lexicon."""
    max_words: int | None
    """Add terms of up to this many words on a side. From 1 to 8. Default: 1; in a termbase, 4 in the source."""
    save_filter: StrPath | None
    """Save the filter that is trained on a seed lexicon."""
    load_filter: StrPath | None
    """Use a saved filter in place of a seed lexicon."""
    exclude: StrPath | Lexicon | None
    """Leave out the source terms of this lexicon, termbase or list, in any of their forms."""
    stop_words: StrPath | None
    """A list of further function words, of either language. No term starts or ends with one."""
    line_by_line: bool | None
    """Two files of text translate each other line by line, and need no mining."""
    glossary: StrPath | Lexicon | None
    """The lexicon or termbase whose translations must be used."""
    max_vocabulary: int | None
    """Use only so many of each language's commonest words, in word retrieval or from files of word vectors. Default:
    100000 in retrieval; all in a file.
    """
    seed_lexicon: Lexicon | None
    """Known translations, to train a filter on or to map word vectors by."""
    seed_lexicon_file: StrPath | None
    """A file of known translations, to train a filter on or to map word vectors by."""
    vector_retrieval: _choices.VectorRetrieval | None
    """How translations are ranked by word vectors."""
    neighbours: int | None
    """Nearest neighbours of each sentence. From 1 to 64. Default: 4."""
    margin: _choices.Margin | None
    """How a pair's cosine is set against its neighbours'."""
    index: str | None
    """Search approximately, in the index of a FAISS factory string such as PCA128,IVF4096,PQ64x4fs. It needs a build
    with FAISS.
    """
    index_parameters: str | None
    """The index's search parameters. Default: nprobe=16,efSearch=64."""
    retrieval: _choices.Retrieval | None
    """Which best matches become pairs."""
    threshold: float | None
    """Keep the mined pairs that score over this. Default: where the scores rise above chance."""
    keep_share: float | None
    """Keep only this share, the best, of all mined pairs or of those over `threshold`. From 0 to 1."""
    source_vectors: StrPath | None
    """Ready-made vectors of the source: for mining one for each line, as .npy or raw floats; for phrase-based
    translation mapped word vectors.
    """
    target_vectors: StrPath | None
    """The same for the target."""
    vector_width: int | None
    """The values in a vector, which raw floats need. LASER's have 1024."""
    fp16: bool | None
    """Raw floats have 16 bits, not 32."""
    aligner: _choices.Aligner | None
    """How words are linked. Default: context, or the method of a trained aligner."""
    level: _choices.Level | None
    """What alignment compares."""
    first_layer: int | None
    """The encoder layer that alignment compares, or the first of several that it averages. Layer 0 is the
    embeddings. Default: the model's best.
    """
    layer_count: int | None
    """The number of layers from `first_layer` on."""
    distortion: float | None
    """How much argmax, itermax and match prefer words at similar positions. From 0 to 1. Default: 0."""
    link_threshold: float | None
    """The score that a link of the context or softmax aligner must exceed. From 0 to 1. Default: what suits the
    model.
    """
    symmetrization: _choices.Symmetrization | None
    """How fast-align combines its two directions."""
    trained_aligner: TrainedAligner | None
    """Align with this trained aligner, and train none."""
    save_aligner: StrPath | None
    """Save what mlp or fast-align learns."""
    load_aligner: StrPath | None
    """Align with a saved aligner, and train none."""
    translator: Translator | None
    """An open translation model."""
    beam: int | None
    """The beam width of translation. 1 is greedy search. From 1 to 32. Default: the model's."""
    top_p: float | None
    """Sample each token from the likeliest that hold this share of the probability. From 0 to 1."""
    max_length: int | None
    """The most tokens in a translation. Default: the model's, or else 16 more than three times the source's."""
    translator_model: StrPath | None
    """The mBART, NLLB or T5 model to open: a name on the Hugging Face hub, or a folder."""
    prefix: str | None
    """What a T5 model reads before each sentence. {source} and {target} stand for the languages, as in <2{target}>.
    Default: what the model lists for the two languages.
    """
    save_bitext: StrPath | None
    """Save the generated sentence pairs, as two tab-separated columns."""
    dimension: int | None
    """The values in a word vector. From 1 to 4096. Default: 100, or 300 from 30 million words on."""
    epochs: int | None
    """Passes over the text. From 1 to 100000. Default: 5 to 50, more for less text; bivec 5, sentid 100."""
    window: int | None
    """The farthest word of a context. From 1 to 100. Default: 5."""
    negatives: int | None
    """Negative samples for each true word. From 1 to 100. Default: 5; sentid 1."""
    min_word_count: int | None
    """Rarer words get no vector. Default: 5."""
    map_vocabulary: int | None
    """The commonest words, from which self-learning finds the mapping. Default: 20000; from text, only those that
    occur 20 times.
    """
    self_learning: bool | None
    """Only start from the seed lexicon, and go on by self-learning."""
    identical: bool | None
    """Start from the words that are spelled the same."""
    joint_method: _choices.JointMethod | None
    """How the joint word vectors are trained."""
    refinements: int | None
    """Rounds of back-translation. Default: 4."""
    sample: int | None
    """The most sentences that a round translates in each direction. Default: a third, from 50000 to 2000000."""
    save_steps: bool | None
    """Also write step-N.tsv after each round, with each source word's likeliest one-word translation."""
    reverse: bool | None
    """Translate from the target language."""
    phrase_table: StrPath | None
    """A Moses phrase table in place of the system's."""
    language_model: StrPath | None
    """An ARPA language model in place of the system's."""
    decoder_beam: int | None
    """The hypotheses that the phrase-based decoder scores for each number of covered words. Default: 100."""
    distortion_limit: int | None
    """The farthest jump between phrases. From 0 to 30. Default: 6."""
    memory_limit: int | None
    """The most memory that a call and its model hold. The rest goes to scratch files, and what cannot is refused.
    Default: three quarters of the machine's or cgroup's, and nothing is refused.
    """
    work_dir: StrPath | None
    """Keep finished work in this folder, and resume from what it holds. One call uses it at a time."""
    model: StrPath | Model | None
    """The encoder to open: a name on the Hugging Face hub, perhaps with @REVISION, or a folder. Default:
    sentence-transformers/LaBSE.
    """
    adapter: StrPath | None
    """The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else."""
    pooling: _choices.Pooling | None
    """How a sentence's vector is made, for an encoder without modules.json."""
    cache_dir: StrPath | None
    """Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses."""
    device: _choices.Device | None
    """Where a model or a search runs."""
    device_index: int | None
    """Which GPU, counted from 0, if `device` is cuda."""
    precision: _choices.Precision | None
    """The model's arithmetic."""
    threads: int | None
    """The CPU threads of a model that is opened, or of work without one. Default: one for each core."""
    keep_similarities: bool | None
    """Keep each pair's similarity matrix, with the context, argmax, itermax or match aligner."""
    shard: int | None
    """A number for the shard that is aligned as a part. It is needed only where two shards have the same pairs."""


class ModelOptions(Control, total=False):
    """Where and how a model runs. The encoders of mBART and NLLB must be told both languages. None means the
    default.
    """

    source_language: str | None
    """The source language, such as de, for files and models that have several, and for the files that are written."""
    target_language: str | None
    """The target language."""
    adapter: StrPath | None
    """The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else."""
    pooling: _choices.Pooling | None
    """How a sentence's vector is made, for an encoder without modules.json."""
    cache_dir: StrPath | None
    """Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses."""
    device: _choices.Device | None
    """Where a model or a search runs."""
    device_index: int | None
    """Which GPU, counted from 0, if `device` is cuda."""
    precision: _choices.Precision | None
    """The model's arithmetic."""
    threads: int | None
    """The CPU threads of a model that is opened, or of work without one. Default: one for each core."""


class FileOptions(TypedDict, total=False):
    """How one file is read or written. None means the default."""

    source_language: str | None
    """The source language, such as de, for files and models that have several, and for the files that are written."""
    target_language: str | None
    """The target language."""
    keep_going: bool | None
    """Read a malformed line as blank, and count it."""
    encoding: str | None
    """The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252."""
    bitext_format: _choices.BitextFormat | None
    """The format of a file of sentence pairs. Default: by its extension or first bytes."""
    columns: str | None
    """The source's and the target's column in a file that has more, by number or name, such as 3,4."""
