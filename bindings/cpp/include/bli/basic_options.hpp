// Code generated from src/api by tests/generated. DO NOT EDIT.
// The names are those of bli.h, which documents them. Zero or empty means the default.
// clang-format off
#pragma once

#include "batch.hpp"

namespace bli {

/// A job from files to files. Each is the command of that name.
enum class Request : bli_request {
  induce = BLI_REQUEST_INDUCE,
  lexicon = BLI_REQUEST_LEXICON,
  align = BLI_REQUEST_ALIGN,
  mine = BLI_REQUEST_MINE,
  score = BLI_REQUEST_SCORE,
  embed = BLI_REQUEST_EMBED,
  translate = BLI_REQUEST_TRANSLATE,
  vectors_train = BLI_REQUEST_VECTORS_TRAIN,
  vectors_map = BLI_REQUEST_VECTORS_MAP,
  vectors_joint = BLI_REQUEST_VECTORS_JOINT,
  vectors_lexicon = BLI_REQUEST_VECTORS_LEXICON,
  smt_train = BLI_REQUEST_SMT_TRAIN,
  smt_translate = BLI_REQUEST_SMT_TRANSLATE,
  smt_score = BLI_REQUEST_SMT_SCORE,
  eval_align = BLI_REQUEST_EVAL_ALIGN,
  eval_mine = BLI_REQUEST_EVAL_MINE,
  eval_lexicon = BLI_REQUEST_EVAL_LEXICON,
  eval_analogy = BLI_REQUEST_EVAL_ANALOGY,
  eval_bleu = BLI_REQUEST_EVAL_BLEU,
  model_fetch = BLI_REQUEST_MODEL_FETCH,
  model_export = BLI_REQUEST_MODEL_EXPORT,
  terms = BLI_REQUEST_TERMS,
  convert = BLI_REQUEST_CONVERT,
  check = BLI_REQUEST_CHECK,
  align_sentences = BLI_REQUEST_ALIGN_SENTENCES,
  filter = BLI_REQUEST_FILTER,
  project = BLI_REQUEST_PROJECT,
};

/// A part of the work, and the unit in which its progress is counted. More may be added.
enum class Stage : bli_stage {
  download = BLI_STAGE_DOWNLOAD,
  load = BLI_STAGE_LOAD,
  embed = BLI_STAGE_EMBED,
  search = BLI_STAGE_SEARCH,
  align = BLI_STAGE_ALIGN,
  count = BLI_STAGE_COUNT,
  train = BLI_STAGE_TRAIN,
  rank = BLI_STAGE_RANK,
  translate = BLI_STAGE_TRANSLATE,
  map = BLI_STAGE_MAP,
  index = BLI_STAGE_INDEX,
  read = BLI_STAGE_READ,
  write = BLI_STAGE_WRITE,
};

/// What a note is about. More may be added.
enum class NoteKind : bli_note_kind {
  advice = BLI_NOTE_KIND_ADVICE,
  skipped = BLI_NOTE_KIND_SKIPPED,
  cut = BLI_NOTE_KIND_CUT,
  device = BLI_NOTE_KIND_DEVICE,
  warning = BLI_NOTE_KIND_WARNING,
};

/// How a pair's cosine is set against the mean cosine of both sentences' neighbours.
enum class Margin : bli_margin {
  ratio = BLI_MARGIN_RATIO,
  distance = BLI_MARGIN_DISTANCE,
  absolute = BLI_MARGIN_ABSOLUTE,
};

/// Which best matches become pairs.
enum class Retrieval : bli_retrieval {
  max = BLI_RETRIEVAL_MAX,
  intersect = BLI_RETRIEVAL_INTERSECT,
  forward = BLI_RETRIEVAL_FORWARD,
  backward = BLI_RETRIEVAL_BACKWARD,
};

/// How words are linked.
enum class Aligner : bli_aligner {
  automatic = BLI_ALIGNER_DEFAULT,
  argmax = BLI_ALIGNER_ARGMAX,
  itermax = BLI_ALIGNER_ITERMAX,
  softmax = BLI_ALIGNER_SOFTMAX,
  context = BLI_ALIGNER_CONTEXT,
  match = BLI_ALIGNER_MATCH,
  mlp = BLI_ALIGNER_MLP,
  fast_align = BLI_ALIGNER_FAST_ALIGN,
};

/// What alignment compares.
enum class Level : bli_level {
  subword = BLI_LEVEL_SUBWORD,
  word = BLI_LEVEL_WORD,
};

/// How fast_align combines its two directions, by the names of atools.
enum class Symmetrization : bli_symmetrization {
  grow_diag_final_and = BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND,
  grow_diag_final = BLI_SYMMETRIZE_GROW_DIAG_FINAL,
  grow_diag = BLI_SYMMETRIZE_GROW_DIAG,
  intersect = BLI_SYMMETRIZE_INTERSECT,
  unite = BLI_SYMMETRIZE_UNION,
  forward = BLI_SYMMETRIZE_FORWARD,
  reverse = BLI_SYMMETRIZE_REVERSE,
};

/// A set of defaults for the other options.
enum class Preset : bli_preset {
  best = BLI_PRESET_BEST,
  paper = BLI_PRESET_PAPER,
};

/// How two monolingual corpora become a lexicon.
enum class Method : bli_method {
  mine = BLI_METHOD_MINE,
  generate = BLI_METHOD_GENERATE,
  both = BLI_METHOD_BOTH,
  map = BLI_METHOD_MAP,
  joint = BLI_METHOD_JOINT,
  joint_sentid = BLI_METHOD_JOINT_SENTID,
};

/// Where a model runs.
enum class Device : bli_device {
  automatic = BLI_DEVICE_AUTO,
  cpu = BLI_DEVICE_CPU,
  cuda = BLI_DEVICE_CUDA,
};

/// A model's arithmetic.
enum class Precision : bli_precision {
  automatic = BLI_PRECISION_AUTO,
  f32 = BLI_PRECISION_F32,
  int8 = BLI_PRECISION_INT8,
  f16 = BLI_PRECISION_F16,
  fp8 = BLI_PRECISION_FP8,
};

/// The format of a file of sentence pairs.
enum class BitextFormat : bli_bitext_format {
  automatic = BLI_BITEXT_AUTO,
  lines = BLI_BITEXT_LINES,
  csv = BLI_BITEXT_CSV,
  po = BLI_BITEXT_PO,
  xml = BLI_BITEXT_XML,
};

/// What counts as a word.
enum class Words : bli_words {
  raw = BLI_WORDS_RAW,
  spaces = BLI_WORDS_SPACES,
};

/// One of the two languages.
enum class Side : bli_side {
  source = BLI_SOURCE,
  target = BLI_TARGET,
};

/// The format of a lexicon file.
enum class LexiconFormat : bli_lexicon_format {
  automatic = BLI_LEXICON_FORMAT_AUTO,
  tsv = BLI_LEXICON_FORMAT_TSV,
  muse = BLI_LEXICON_FORMAT_MUSE,
  csv = BLI_LEXICON_FORMAT_CSV,
  jsonl = BLI_LEXICON_FORMAT_JSONL,
  tbx = BLI_LEXICON_FORMAT_TBX,
  html = BLI_LEXICON_FORMAT_HTML,
  marian = BLI_LEXICON_FORMAT_MARIAN,
  marian_reverse = BLI_LEXICON_FORMAT_MARIAN_REVERSE,
};

/// The format of a file of scored sentence pairs.
enum class PairFormat : bli_pair_format {
  automatic = BLI_PAIR_FORMAT_AUTO,
  tsv = BLI_PAIR_FORMAT_TSV,
  csv = BLI_PAIR_FORMAT_CSV,
  tmx = BLI_PAIR_FORMAT_TMX,
};

/// How two languages' word vectors are trained in one space.
enum class JointMethod : bli_joint_method {
  bivec = BLI_JOINT_METHOD_BIVEC,
  sentid = BLI_JOINT_METHOD_SENTID,
};

/// How a word's translations are ranked by word vectors.
enum class VectorRetrieval : bli_vector_retrieval {
  csls = BLI_VECTOR_RETRIEVAL_CSLS,
  frequency = BLI_VECTOR_RETRIEVAL_FREQUENCY,
  nearest = BLI_VECTOR_RETRIEVAL_NEAREST,
};

/// How token states become a sentence's vector.
enum class Pooling : bli_pooling {
  mean = BLI_POOLING_MEAN,
  cls = BLI_POOLING_CLS,
  max = BLI_POOLING_MAX,
  last = BLI_POOLING_LAST,
};

/// Where and how a model runs. The encoders of mBART and NLLB must be told both languages.
struct ModelOptions {
  Device device{};
  uint32_t device_index{};
  Precision precision{};
  uint32_t threads{};
  std::string source_language{};
  std::string target_language{};
  std::string cache_dir{};
  std::string adapter{};
  Pooling pooling{};
};

namespace detail {

/// The result borrows the strings and handles of `options`.
inline bli_model_options to_c(const ModelOptions& options) {
  bli_model_options c{};
  c.struct_size = sizeof c;
  c.device = static_cast<bli_device>(options.device);
  c.device_index = options.device_index;
  c.precision = static_cast<bli_precision>(options.precision);
  c.threads = options.threads;
  c.source_language = c_label(options.source_language);
  c.target_language = c_label(options.target_language);
  c.cache_dir = c_label(options.cache_dir);
  c.adapter = c_label(options.adapter);
  c.pooling = static_cast<bli_pooling>(options.pooling);
  return c;
}

}  // namespace detail

/// How one file is read or written.
struct FileOptions {
  BitextFormat bitext_format{};
  bool keep_going{};
  std::string encoding{};
  std::string source_language{};
  std::string target_language{};
  std::string columns{};
};

namespace detail {

/// The result borrows the strings and handles of `options`.
inline bli_file_options to_c(const FileOptions& options) {
  bli_file_options c{};
  c.struct_size = sizeof c;
  c.bitext_format = static_cast<bli_bitext_format>(options.bitext_format);
  c.keep_going = options.keep_going;
  c.encoding = c_label(options.encoding);
  c.source_language = c_label(options.source_language);
  c.target_language = c_label(options.target_language);
  c.columns = c_label(options.columns);
  return c;
}

}  // namespace detail

}  // namespace bli
