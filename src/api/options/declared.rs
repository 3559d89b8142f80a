//! Every option, once: its name, type, step, range, default, flag and help.
//!
//! The order is that of `bli_options`, so a new option goes last. Then run
//! `BLI_REGENERATE=1 cargo test --release --test generated`.

use std::path::PathBuf;
use std::sync::Arc;

use super::declaration::{self, FlagForm};
use super::step::Step;
use super::value::{DeviceKind, Field, Side, WordSplit};
use crate::align::{Level, Method, Symmetrization, TrainedAligner};
use crate::device::decoding::MAX_CHOICES;
use crate::device::{MAX_NEIGHBOURS, Margin, Precision};
use crate::formats::bitext::BitextFormat;
use crate::formats::lexicon::LexiconFormat;
use crate::formats::pairs::PairFormat;
use crate::induce::{Preset, Route};
use crate::lexicon::{Filter, Lexicon, MOST_WORDS};
use crate::model::{DEFAULT_MODEL, PoolingMode, Translator};
use crate::smt::decoder::MAX_DISTORTION;
use crate::vectors::JointMethod;
use crate::{mine, vectors};

pub type Declaration = declaration::Declaration<Options>;

macro_rules! options {
    ($($(#[doc = $help:literal])* $name:ident: $type:ty, $step:ident $(, $trait:ident($($argument:expr),*))*;)*) => {
        /// What the caller has given. The rest follows the preset.
        #[derive(Clone, Default)]
        pub struct Options {
            $($(#[doc = $help])* pub $name: $type,)*
        }

        pub static DECLARATIONS: &[Declaration] = &[$(
            Declaration::new(
                stringify!($name),
                concat!($($help),*),
                <$type>::KIND,
                Step::$step,
                |options| options.$name.value(),
                |options, value| Field::from_value(value).map(|field| options.$name = field),
            )$(.$trait($($argument),*))*,
        )*];
    };
}

options! {
    /// Nearest neighbours of each sentence.
    neighbours: Option<usize>, Search, short('k'), range(1, MAX_NEIGHBOURS as u64), default("4");
    /// How a pair's cosine is set against its neighbours'.
    margin: Option<Margin>, Search;
    /// Which best matches become pairs.
    retrieval: Option<mine::Retrieval>, Mining;
    /// Keep the mined pairs that score over this.
    threshold: Option<f32>, Mining, common(), takes_zero(), shown_as("SCORE"),
        default("where the scores rise above chance");
    /// Keep only this share, the best, of all mined pairs or of those over `threshold`.
    keep_share: Option<f32>, Mining, flag("keep"), shown_as("SHARE"), range(0, 1);
    /// How words are linked.
    aligner: Option<Method>, Alignment, common(), default("context, or the method of a trained aligner");
    /// What alignment compares.
    level: Option<Level>, Alignment;
    /// The encoder layer that alignment compares, or the first of several that it averages. Layer 0 is the embeddings.
    first_layer: Option<usize>, Alignment, flag("layer"), form(FlagForm::Layers), shown_as("N|FIRST-LAST"), or_zero(),
        default("the model's best");
    /// The number of layers from `first_layer` on.
    layer_count: Option<usize>, Alignment, form(FlagForm::Absent);
    /// How much argmax, itermax and match prefer words at similar positions.
    distortion: Option<f32>, Alignment, range(0, 1), default("0");
    /// The score that a link of the context or softmax aligner must exceed.
    link_threshold: Option<f32>, Alignment, range(0, 1), default("what suits the model");
    /// How fast-align combines its two directions.
    symmetrization: Option<Symmetrization>, Alignment, flag("symmetrize"), shown_as("HEURISTIC");
    /// Keep each pair's similarity matrix, with the context, argmax, itermax or match aligner.
    keep_similarities: bool, InMemory, form(FlagForm::Absent);
    /// Keep at most this many translations of a word.
    top: Option<usize>, Cut, common(), default("all that score enough; from files of word vectors, 1");
    /// Leave out entries with fewer links. 1 keeps only words that were linked in sentence pairs.
    min_count: Option<usize>, Counting, or_zero();
    /// Leave out entries that score below this.
    min_score: Option<f32>, Cut, common(), takes_zero(), shown_as("SCORE"), range(0, 1),
        default("0.2 for a word's best translation, 0.3 for its others; none in a termbase");
    /// The defaults of the other options.
    preset: Option<Preset>, Preset;
    /// The CPU threads of a model that is opened, or of work without one.
    threads: Option<usize>, Threads, common(), or_zero(), default("one for each core");
    /// The random seed of training and sampling. Training word vectors repeats exactly only on one thread.
    random_seed: Option<u64>, Random, or_zero(), default("0");
    /// Align with this trained aligner, and train none.
    trained_aligner: Option<Arc<TrainedAligner>>, Alignment;
    /// Known translations, to train a filter on or to map word vectors by.
    seed_lexicon: Option<Arc<Lexicon>>, Seed;
    /// A filter that was trained earlier, in place of a seed lexicon.
    filter: Option<Arc<Filter>>, Counting;
    /// Add terms of up to this many words on a side.
    max_words: Option<usize>, Counting, common(), range(1, MOST_WORDS as u64),
        default("1; in a termbase, 4 in the source");
    /// The example sentences to keep for each entry.
    examples: Option<usize>, Examples,
        default("3 for JSON Lines, TBX, HTML and a lexicon that a request on files returns; otherwise none");
    /// Keep what the lexical tables of Moses and Marian are saved from.
    keep_tables: bool, Tables, form(FlagForm::Absent);
    /// How two monolingual corpora become a lexicon.
    method: Option<Route>, Method, common();
    /// An open translation model.
    translator: Option<Arc<Translator>>, Translation;
    /// The source language, such as de, for files and models that have several, and for the files that are written.
    source_language: Option<String>, Languages, common(), flag("source-lang"), shown_as("TAG");
    /// The target language.
    target_language: Option<String>, Languages, common(), flag("target-lang"), shown_as("TAG");
    /// The beam width of translation. 1 is greedy search.
    beam: Option<usize>, Translation, range(1, MAX_CHOICES as u64 / 2), default("the model's");
    /// Sample each token from the likeliest that hold this share of the probability.
    top_p: Option<f32>, Translation, shown_as("P"), range(0, 1);
    /// The most tokens in a translation.
    max_length: Option<u64>, Translation, default("the model's, or else 16 more than three times the source's");
    /// Search approximately, in the index of a FAISS factory string such as PCA128,IVF4096,PQ64x4fs. It needs a build
    /// with FAISS.
    index: Option<String>, Search, shown_as("FACTORY");
    /// The index's search parameters.
    index_parameters: Option<String>, Search, needs("index"), shown_as("NAME=N,..."), default("nprobe=16,efSearch=64");
    /// Use only so many of each language's commonest words, in word retrieval or from files of word vectors.
    max_vocabulary: Option<u64>, Vocabulary, default("100000 in retrieval; all in a file");
    /// The encoder to open: a name on the Hugging Face hub, perhaps with @REVISION, or a folder.
    model: Option<PathBuf>, Model, common(), shown_as("NAME|DIR"), default(DEFAULT_MODEL);
    /// Where a model or a search runs.
    device: Option<DeviceKind>, Device, common(), form(FlagForm::Device), shown_as("auto|cpu|cuda|cuda:N");
    /// Which GPU, counted from 0, if `device` is cuda.
    device_index: Option<usize>, Device, form(FlagForm::Absent), or_zero();
    /// The model's arithmetic.
    precision: Option<Precision>, Device;
    /// The most memory that a call and its model hold. The rest goes to scratch files, and what cannot is refused.
    memory_limit: Option<u64>, Memory, common(), flag("memory"), form(FlagForm::Size), shown_as("SIZE"),
        default("three quarters of the machine's or cgroup's, and nothing is refused");
    /// Keep finished work in this folder, and resume from what it holds. One call uses it at a time.
    work_dir: Option<PathBuf>, WorkFolder, common(), shown_as("DIR");
    /// The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252.
    encoding: Option<String>, Reading, shown_as("NAME");
    /// Read a malformed line as blank, and count it.
    keep_going: bool, Reading;
    /// The format of a file of sentence pairs.
    bitext_format: Option<BitextFormat>, Columns, flag("input-format"), default("by its extension or first bytes");
    /// The source's and the target's column in a file that has more, by number or name, such as 3,4.
    columns: Option<String>, Columns, common(), shown_as("SOURCE,TARGET");
    /// Whether the text is tokenised, so that words are what lies between spaces. Lexical tables always take it so.
    words: Option<WordSplit>, Words, flag("tokenised"), form(FlagForm::SwitchTo(WordSplit::Spaces as u32));
    /// The language to embed the text as, which matters to the encoders of mBART and NLLB.
    side: Option<Side>, Side, default("the source, unless only `target_language` is given");
    /// The format of the lexicon.
    lexicon_format: Option<LexiconFormat>, LexiconFile, common(), flag("format"),
        default("by the output's extension, or else tsv");
    /// Also write a page on which to search, check and export the entries.
    report_page: Option<PathBuf>, LexiconFile, common(), flag("report"), output(), shown_as("FILE.html");
    /// Also write the lexical table of p(source | target).
    reverse_table: Option<PathBuf>, Tables, output();
    /// A file of known translations, to train a filter on or to map word vectors by.
    seed_lexicon_file: Option<PathBuf>, Seed, common(), flag("seed-lexicon"), alias("supervised"),
        excludes(&["seed_lexicon"]);
    /// Save the filter that is trained on a seed lexicon.
    save_filter: Option<PathBuf>, Counting, output();
    /// Use a saved filter in place of a seed lexicon.
    load_filter: Option<PathBuf>, Counting, excludes(&["filter", "seed_lexicon", "seed_lexicon_file"]);
    /// Save what mlp or fast-align learns.
    save_aligner: Option<PathBuf>, Alignment, output(), excludes(&["trained_aligner"]);
    /// Align with a saved aligner, and train none.
    load_aligner: Option<PathBuf>, Alignment, excludes(&["save_aligner", "trained_aligner"]);
    /// Take the links from this file, which indexes words split at spaces, and open no model.
    links: Option<PathBuf>, Links, common();
    /// Write each link as i-j-score.
    link_scores: bool, LinkFile, common(), flag("scores");
    /// Draw each pair's links as a grid of its words, under its line.
    draw_links: bool, LinkFile, common(), flag("show");
    /// The format of the scored pairs.
    pair_format: Option<PairFormat>, PairFile, common(), flag("format"),
        default("by the output's extension, or else tsv");
    /// A file for the source side alone: its sentences, line for line with the target's, or its word vectors.
    source_output: Option<PathBuf>, SideFiles, common(), output(), needs("target_output");
    /// The same for the target side.
    target_output: Option<PathBuf>, SideFiles, common(), output(), needs("source_output");
    /// Append the two one-based line numbers to each pair. Those of a group of sentences are joined by commas.
    line_numbers: bool, Places, common();
    /// Append the two ids, where the files have an id and a tab before each sentence, as BUCC's do.
    ids: bool, Places, excludes(&["line_numbers"]);
    /// Ready-made vectors of the source: for mining one for each line, as .npy or raw floats; for phrase-based
    /// translation mapped word vectors.
    source_vectors: Option<PathBuf>, VectorFiles, alias("src-embeddings"), needs("target_vectors");
    /// The same for the target.
    target_vectors: Option<PathBuf>, VectorFiles, alias("trg-embeddings"), needs("source_vectors");
    /// The values in a vector, which raw floats need. LASER's have 1024.
    vector_width: Option<usize>, RawVectors, flag("dim"), needs("source_vectors");
    /// Raw floats have 16 bits, not 32.
    fp16: bool, RawVectors, needs("vector_width");
    /// The mBART, NLLB or T5 model to open: a name on the Hugging Face hub, or a folder.
    translator_model: Option<PathBuf>, Translation, common(), flag("translator"), shown_as("NAME|DIR"),
        excludes(&["translator"]);
    /// Save the generated sentence pairs, as two tab-separated columns.
    save_bitext: Option<PathBuf>, Generated, output();
    /// The values in a word vector.
    dimension: Option<usize>, Training, alias("dim"), range(1, 4096), default("100, or 300 from 30 million words on");
    /// Passes over the text.
    epochs: Option<usize>, Training, range(1, 100_000), default("5 to 50, more for less text; bivec 5, sentid 100");
    /// The farthest word of a context.
    window: Option<usize>, Training, range(1, 100), default("5");
    /// Negative samples for each true word.
    negatives: Option<usize>, Training, range(1, 100), default("5; sentid 1");
    /// Rarer words get no vector.
    min_word_count: Option<u64>, Training, or_zero(), default("5");
    /// The commonest words, from which self-learning finds the mapping.
    map_vocabulary: Option<usize>, Mapping, default("20000; from text, only those that occur 20 times");
    /// Only start from the seed lexicon, and go on by self-learning.
    self_learning: bool, Supervision;
    /// Start from the words that are spelled the same.
    identical: bool, Supervision, excludes(&["seed_lexicon", "seed_lexicon_file"]);
    /// How the joint word vectors are trained.
    joint_method: Option<JointMethod>, Joint, common();
    /// How translations are ranked by word vectors.
    vector_retrieval: Option<vectors::Retrieval>, VectorRetrieval, flag("retrieval");
    /// Rounds of back-translation.
    refinements: Option<usize>, BackTranslation, or_zero(), takes_zero(), default("4");
    /// The most sentences that a round translates in each direction.
    sample: Option<usize>, BackTranslation, default("a third, from 50000 to 2000000");
    /// Also write step-N.tsv after each round, with each source word's likeliest one-word translation.
    save_steps: bool, RoundFiles;
    /// Translate from the target language.
    reverse: bool, Decoder;
    /// A Moses phrase table in place of the system's.
    phrase_table: Option<PathBuf>, Decoder, flag("table");
    /// An ARPA language model in place of the system's.
    language_model: Option<PathBuf>, Decoder;
    /// The hypotheses that the phrase-based decoder scores for each number of covered words.
    decoder_beam: Option<usize>, Decoder, flag("beam"), default("100");
    /// The farthest jump between phrases.
    distortion_limit: Option<usize>, Decoder, range(0, MAX_DISTORTION as u64), takes_zero(), default("6");
    /// The gold links count words from one.
    one_based: bool, Gold, alias("oneRef");
    /// The links to score count words from one.
    one_based_found: bool, Gold, alias("oneHyp");
    /// The gold links have the target word first.
    reverse_gold: bool, Gold, alias("reverseRef");
    /// Count possible links as sure.
    all_sure: bool, Gold, alias("allSure"), excludes(&["ignore_possible"]);
    /// Leave possible links out.
    ignore_possible: bool, Gold, alias("ignorePossible");
    /// A number for the shard that is aligned as a part. It is needed only where two shards have the same pairs.
    shard: Option<u64>, InMemory, form(FlagForm::Absent), or_zero();
    /// Where models from the hub are kept.
    cache_dir: Option<PathBuf>, Cache, shown_as("DIR"), default("the cache that Python's huggingface_hub uses");
    /// The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else.
    adapter: Option<PathBuf>, Adapter, shown_as("DIR");
    /// How a sentence's vector is made, for an encoder without modules.json.
    pooling: Option<PoolingMode>, Pooling;
    /// What a T5 model reads before each sentence. {source} and {target} stand for the languages, as in <2{target}>.
    prefix: Option<String>, Translation, default("what the model lists for the two languages");
    /// Leave out the source terms of this lexicon, termbase or list, in any of their forms.
    exclude: Option<PathBuf>, Terms, common();
    /// A list of further function words, of either language. No term starts or ends with one.
    stop_words: Option<PathBuf>, Terms, common();
    /// Two files of text translate each other line by line, and need no mining.
    line_by_line: bool, Terms, common();
    /// The lexicon or termbase whose translations must be used.
    glossary: Option<PathBuf>, Glossary, common();
    /// Take each line of the documents as a sentence.
    presplit: bool, Documents, common();
    /// How readily a pair is rejected.
    strictness: Option<f32>, Cleaning, common(), takes_zero(), range(0, 1), default("0.5");
    /// Write what is left out to this file: line, reason, source and target.
    rejected: Option<PathBuf>, Rejected, common(), output();
}
