// Code generated from src/api by tests/generated. DO NOT EDIT.
// The names are those of bli.h, which documents them. Zero or empty means the default.
// clang-format off
#pragma once

#include <optional>
#include "alignments.hpp"
#include "lexicon.hpp"

namespace bli {

class Translator;

namespace detail {

/// Defined in translator.hpp, as a translator itself takes options.
inline const bli_translator* c_handle_of(const Translator& translator);

template <class Owner>
auto c_handle_of(const Owner& owner) { return owner.c_handle(); }

}  // namespace detail

/// Handles are borrowed, and must outlive the call.
/// The options of all jobs. A call on text in memory uses those of the stages that it runs. A request on files refuses
/// any that it would ignore.
struct Options {
  uint32_t neighbours{};
  Margin margin{};
  Retrieval retrieval{};
  std::optional<float> threshold{};
  float keep_share{};
  std::string index{};
  std::string index_parameters{};
  Aligner aligner{};
  Level level{};
  uint32_t first_layer{};
  uint32_t layer_count{};
  float distortion{};
  float link_threshold{};
  Symmetrization symmetrization{};
  bool keep_similarities{};
  uint32_t top{};
  uint32_t min_count{};
  std::optional<float> min_score{};
  uint32_t max_words{};
  uint32_t examples{};
  bool keep_tables{};
  Preset preset{};
  uint32_t threads{};
  uint64_t random_seed{};
  Method method{};
  std::string source_language{};
  std::string target_language{};
  uint32_t beam{};
  float top_p{};
  uint64_t max_length{};
  const TrainedAligner* trained_aligner{};
  const Lexicon* seed_lexicon{};
  const Filter* filter{};
  const Translator* translator{};
  uint64_t max_vocabulary{};
  std::string model{};
  Device device{};
  uint32_t device_index{};
  Precision precision{};
  std::string encoding{};
  bool keep_going{};
  BitextFormat bitext_format{};
  std::string columns{};
  Words words{};
  Side side{};
  LexiconFormat lexicon_format{};
  std::string report_page{};
  std::string reverse_table{};
  std::string seed_lexicon_file{};
  std::string save_filter{};
  std::string load_filter{};
  std::string save_aligner{};
  std::string load_aligner{};
  std::string links{};
  bool link_scores{};
  bool draw_links{};
  PairFormat pair_format{};
  std::string source_output{};
  std::string target_output{};
  bool line_numbers{};
  bool ids{};
  std::string source_vectors{};
  std::string target_vectors{};
  uint32_t vector_width{};
  bool fp16{};
  std::string translator_model{};
  std::string save_bitext{};
  uint32_t dimension{};
  uint32_t epochs{};
  uint32_t window{};
  uint32_t negatives{};
  uint64_t min_word_count{};
  uint32_t map_vocabulary{};
  bool self_learning{};
  bool identical{};
  JointMethod joint_method{};
  VectorRetrieval vector_retrieval{};
  std::optional<uint32_t> refinements{};
  uint32_t sample{};
  bool save_steps{};
  bool reverse{};
  std::string phrase_table{};
  std::string language_model{};
  uint32_t decoder_beam{};
  std::optional<uint32_t> distortion_limit{};
  bool one_based{};
  bool one_based_found{};
  bool reverse_gold{};
  bool all_sure{};
  bool ignore_possible{};
  uint64_t shard{};
  std::string cache_dir{};
  std::string adapter{};
  Pooling pooling{};
  std::string prefix{};
  std::string exclude{};
  std::string stop_words{};
  bool line_by_line{};
  std::string glossary{};
  bool presplit{};
  std::optional<float> strictness{};
  std::string rejected{};
};

namespace detail {

/// The result borrows the strings and handles of `options`.
inline bli_options to_c(const Options& options) {
  bli_options c{};
  c.struct_size = sizeof c;
  c.neighbours = options.neighbours;
  c.margin = static_cast<bli_margin>(options.margin);
  c.retrieval = static_cast<bli_retrieval>(options.retrieval);
  c.has_threshold = options.threshold.has_value();
  c.threshold = options.threshold.value_or(0);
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
  c.min_score = options.min_score.value_or(0);
  c.max_words = options.max_words;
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
  c.trained_aligner = options.trained_aligner ? c_handle_of(*options.trained_aligner) : nullptr;
  c.seed_lexicon = options.seed_lexicon ? c_handle_of(*options.seed_lexicon) : nullptr;
  c.filter = options.filter ? c_handle_of(*options.filter) : nullptr;
  c.translator = options.translator ? c_handle_of(*options.translator) : nullptr;
  c.max_vocabulary = options.max_vocabulary;
  c.model = c_label(options.model);
  c.device = static_cast<bli_device>(options.device);
  c.device_index = options.device_index;
  c.precision = static_cast<bli_precision>(options.precision);
  c.encoding = c_label(options.encoding);
  c.keep_going = options.keep_going;
  c.bitext_format = static_cast<bli_bitext_format>(options.bitext_format);
  c.columns = c_label(options.columns);
  c.words = static_cast<bli_words>(options.words);
  c.side = static_cast<bli_side>(options.side);
  c.lexicon_format = static_cast<bli_lexicon_format>(options.lexicon_format);
  c.report_page = c_label(options.report_page);
  c.reverse_table = c_label(options.reverse_table);
  c.seed_lexicon_file = c_label(options.seed_lexicon_file);
  c.save_filter = c_label(options.save_filter);
  c.load_filter = c_label(options.load_filter);
  c.save_aligner = c_label(options.save_aligner);
  c.load_aligner = c_label(options.load_aligner);
  c.links = c_label(options.links);
  c.link_scores = options.link_scores;
  c.draw_links = options.draw_links;
  c.pair_format = static_cast<bli_pair_format>(options.pair_format);
  c.source_output = c_label(options.source_output);
  c.target_output = c_label(options.target_output);
  c.line_numbers = options.line_numbers;
  c.ids = options.ids;
  c.source_vectors = c_label(options.source_vectors);
  c.target_vectors = c_label(options.target_vectors);
  c.vector_width = options.vector_width;
  c.fp16 = options.fp16;
  c.translator_model = c_label(options.translator_model);
  c.save_bitext = c_label(options.save_bitext);
  c.dimension = options.dimension;
  c.epochs = options.epochs;
  c.window = options.window;
  c.negatives = options.negatives;
  c.min_word_count = options.min_word_count;
  c.map_vocabulary = options.map_vocabulary;
  c.self_learning = options.self_learning;
  c.identical = options.identical;
  c.joint_method = static_cast<bli_joint_method>(options.joint_method);
  c.vector_retrieval = static_cast<bli_vector_retrieval>(options.vector_retrieval);
  c.has_refinements = options.refinements.has_value();
  c.refinements = options.refinements.value_or(0);
  c.sample = options.sample;
  c.save_steps = options.save_steps;
  c.reverse = options.reverse;
  c.phrase_table = c_label(options.phrase_table);
  c.language_model = c_label(options.language_model);
  c.decoder_beam = options.decoder_beam;
  c.has_distortion_limit = options.distortion_limit.has_value();
  c.distortion_limit = options.distortion_limit.value_or(0);
  c.one_based = options.one_based;
  c.one_based_found = options.one_based_found;
  c.reverse_gold = options.reverse_gold;
  c.all_sure = options.all_sure;
  c.ignore_possible = options.ignore_possible;
  c.shard = options.shard;
  c.cache_dir = c_label(options.cache_dir);
  c.adapter = c_label(options.adapter);
  c.pooling = static_cast<bli_pooling>(options.pooling);
  c.prefix = c_label(options.prefix);
  c.exclude = c_label(options.exclude);
  c.stop_words = c_label(options.stop_words);
  c.line_by_line = options.line_by_line;
  c.glossary = c_label(options.glossary);
  c.presplit = options.presplit;
  c.has_strictness = options.strictness.has_value();
  c.strictness = options.strictness.value_or(0);
  c.rejected = c_label(options.rejected);
  return c;
}

}  // namespace detail

}  // namespace bli
