// Options, named as in bli.h, which documents them. Zero or empty means the default.
#pragma once

#include <optional>

#include "alignments.hpp"
#include "lexicon.hpp"

namespace bli {

enum class Device : bli_device {
  automatic = BLI_DEVICE_AUTO,
  cpu = BLI_DEVICE_CPU,
  cuda = BLI_DEVICE_CUDA,
};

enum class Precision : bli_precision {
  automatic = BLI_PRECISION_AUTO,
  f32 = BLI_PRECISION_F32,
  int8 = BLI_PRECISION_INT8,
  f16 = BLI_PRECISION_F16,
  fp8 = BLI_PRECISION_FP8,
};

enum class Words : bli_words {
  raw = BLI_WORDS_RAW,
  spaces = BLI_WORDS_SPACES,
};

enum class Preset : bli_preset {
  best = BLI_PRESET_BEST,
  paper = BLI_PRESET_PAPER,
};

enum class Method : bli_method {
  mine = BLI_METHOD_MINE,
  generate = BLI_METHOD_GENERATE,
  both = BLI_METHOD_BOTH,
  map = BLI_METHOD_MAP,
  joint = BLI_METHOD_JOINT,
  joint_sentid = BLI_METHOD_JOINT_SENTID,
};

enum class Margin : bli_margin {
  ratio = BLI_MARGIN_RATIO,
  distance = BLI_MARGIN_DISTANCE,
  absolute = BLI_MARGIN_ABSOLUTE,
};

enum class Retrieval : bli_retrieval {
  max = BLI_RETRIEVAL_MAX,
  intersect = BLI_RETRIEVAL_INTERSECT,
  forward = BLI_RETRIEVAL_FORWARD,
  backward = BLI_RETRIEVAL_BACKWARD,
};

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

enum class Level : bli_level {
  subword = BLI_LEVEL_SUBWORD,
  word = BLI_LEVEL_WORD,
};

enum class Symmetrization : bli_symmetrization {
  grow_diag_final_and = BLI_SYMMETRIZE_GROW_DIAG_FINAL_AND,
  grow_diag_final = BLI_SYMMETRIZE_GROW_DIAG_FINAL,
  grow_diag = BLI_SYMMETRIZE_GROW_DIAG,
  intersect = BLI_SYMMETRIZE_INTERSECT,
  unite = BLI_SYMMETRIZE_UNION,
  forward = BLI_SYMMETRIZE_FORWARD,
  reverse = BLI_SYMMETRIZE_REVERSE,
};

class Translator;

struct ModelOptions {
  Device device{};
  uint32_t device_index = 0;
  Precision precision{};
  uint32_t threads = 0;
  std::string source_language{};
  std::string target_language{};
};

struct Options {
  uint32_t neighbours = 0;
  Margin margin{};
  Retrieval retrieval{};
  std::optional<float> threshold{};
  float keep_share = 0;
  std::string index{};
  std::string index_parameters{};
  Aligner aligner{};
  Level level{};
  uint32_t first_layer = 0;
  uint32_t layer_count = 0;
  float distortion = 0;
  float link_threshold = 0;
  Symmetrization symmetrization{};
  bool keep_similarities = false;
  uint32_t top = 0;
  uint32_t min_count = 0;
  std::optional<float> min_score{};
  uint32_t max_words = 0;
  uint32_t examples = 0;
  bool keep_tables = false;
  Preset preset{};
  uint32_t threads = 0;
  uint64_t random_seed = 0;
  Method method{};
  std::string source_language{};
  std::string target_language{};
  uint32_t beam = 0;
  float top_p = 0;
  uint64_t max_length = 0;
  // These are borrowed, and must outlive the call.
  const TrainedAligner* trained_aligner = nullptr;
  const Lexicon* seed_lexicon = nullptr;
  const Filter* filter = nullptr;
  const Translator* translator = nullptr;
  // New fields go last, so that lists of initialisers keep their meaning.
  uint64_t max_vocabulary = 0;
};

namespace detail {

/// Defined in translator.hpp, as a translator itself takes options.
inline const bli_translator* c_translator(const Translator& translator);

/// The result borrows the strings of `options`.
inline bli_model_options to_c(const ModelOptions& options) {
  bli_model_options c{};
  c.struct_size = sizeof c;
  c.device = static_cast<bli_device>(options.device);
  c.device_index = options.device_index;
  c.precision = static_cast<bli_precision>(options.precision);
  c.threads = options.threads;
  c.source_language = c_label(options.source_language);
  c.target_language = c_label(options.target_language);
  return c;
}

/// The result borrows the strings and handles of `options`.
inline bli_options to_c(const Options& options) {
  bli_options c{};
  c.struct_size = sizeof c;
  c.neighbours = options.neighbours;
  c.margin = static_cast<bli_margin>(options.margin);
  c.retrieval = static_cast<bli_retrieval>(options.retrieval);
  c.has_threshold = options.threshold.has_value();
  c.threshold = options.threshold.value_or(0.0f);
  c.keep_share = options.keep_share;
  c.index = c_label(options.index);
  c.index_parameters = c_label(options.index_parameters);
  c.aligner = static_cast<bli_aligner>(options.aligner);
  c.level = static_cast<bli_level>(options.level);
  c.first_layer = options.first_layer;
  c.layer_count = options.layer_count;
  c.distortion = options.distortion;
  c.link_threshold = options.link_threshold;
  c.symmetrization = static_cast<bli_symmetrization>(options.symmetrization);
  c.keep_similarities = options.keep_similarities;
  c.top = options.top;
  c.min_count = options.min_count;
  c.has_min_score = options.min_score.has_value();
  c.min_score = options.min_score.value_or(0.0f);
  c.max_words = options.max_words;
  c.max_vocabulary = options.max_vocabulary;
  c.examples = options.examples;
  c.keep_tables = options.keep_tables;
  c.preset = static_cast<bli_preset>(options.preset);
  c.threads = options.threads;
  c.random_seed = options.random_seed;
  c.method = static_cast<bli_method>(options.method);
  c.source_language = c_label(options.source_language);
  c.target_language = c_label(options.target_language);
  c.beam = options.beam;
  c.top_p = options.top_p;
  c.max_length = options.max_length;
  c.translator = options.translator ? c_translator(*options.translator) : nullptr;
  c.trained_aligner = options.trained_aligner ? options.trained_aligner->c_handle() : nullptr;
  c.seed_lexicon = options.seed_lexicon ? options.seed_lexicon->c_handle() : nullptr;
  c.filter = options.filter ? options.filter->c_handle() : nullptr;
  return c;
}

}  // namespace detail
}  // namespace bli
