// The encoder, and the stages that need it.
#pragma once

#include "run.hpp"
#include "word_stages.hpp"

namespace bli {

struct Description {
  size_t dimension;
  size_t layers;
  std::string device;
};

/// A translation with its source's tags.
struct Tagged {
  ItemStatus status;
  std::string text;
  /// From 0 to 1, for each element and lone code of the source.
  std::vector<float> confidences;
};

/// One unit-length row for each sentence. The row of one that is not done is zero.
struct Embeddings {
  size_t dimension;
  std::vector<float> values;
  std::vector<ItemStatus> statuses;

  size_t size() const { return statuses.size(); }
  const float* row(size_t sentence) const { return &values.at(sentence * dimension); }
  operator VectorsView() const { return {values.data(), size(), dimension}; }
};

struct Scores {
  std::vector<float> values;
  std::vector<ItemStatus> statuses;
};

/// A multilingual encoder on a device. It also has the functions of word_stages.hpp.
class Model : public detail::WordStages<Model> {
 public:
  /// Opens a folder, or a model by its name on the Hugging Face hub. An empty name is LaBSE.
  explicit Model(std::string_view name = {}, const ModelOptions& options = {}, const Call& call = {})
      : handle_(detail::run_for_handle<Owner>(bli_model_open, detail::to_c(options), call, name.data(), name.size())) {}

  Description describe() const {
    size_t dimension, layers;
    const char* device;
    detail::check(bli_model_describe(c_handle(), &dimension, &layers, &device));
    return {dimension, layers, device};
  }

  /// Does what the command of that name does, with this encoder. See `bli::run`.
  Report run(Request request, const Paths& inputs, const std::string& output, const Options& options = {},
             const Call& call = {}) const {
    return detail::run(c_handle(), request, inputs, output, options, call);
  }

  Lexicon run_for_lexicon(Request request, const Paths& inputs, const Options& options = {},
                          const Call& call = {}) const {
    return detail::run_for_lexicon(c_handle(), request, inputs, options, call);
  }

  Embeddings embed(const Texts& sentences, const Call& call = {}) const {
    return embed_side(sentences, Side::source, call);
  }

  /// Only the encoders of mBART and NLLB tell the sides apart.
  Embeddings embed_side(const Texts& sentences, Side side, const Call& call = {}) const {
    const size_t count = sentences.size(), dimension = describe().dimension;
    Embeddings result{dimension, std::vector<float>(count * dimension), std::vector<ItemStatus>(count)};
    detail::Invocation invocation(call);
    invocation.run(bli_model_embed_side, c_handle(), sentences.utf8(), sentences.offsets(), count,
                   static_cast<bli_side>(side), invocation.options(), result.values.data(), result.values.size(),
                   detail::to_c(result.statuses));
    return result;
  }

  /// The sentences of two corpora that translate each other, best first.
  std::vector<MinedPair> mine(const Texts& sources, const Texts& targets, const Options& options = {},
                              const Call& call = {}) const {
    return copy_pairs(run_on_corpora<Pairs>(bli_model_mine, sources, targets, options, call));
  }

  /// The margin of each given pair, against all sentences of the other side.
  Scores score(const Texts& sources, const Texts& targets, const Options& options = {}, const Call& call = {}) const {
    const size_t count = detail::pair_count(sources, targets);
    Scores scores{std::vector<float>(count), std::vector<ItemStatus>(count)};
    const bli_options converted = c_options(options);
    detail::Invocation invocation(call);
    invocation.run(bli_model_score, c_handle(), sources.utf8(), sources.offsets(), targets.utf8(), targets.offsets(),
                   count, &converted, invocation.options(), scores.values.data(), detail::to_c(scores.statuses));
    return scores;
  }

  /// Puts the inline tags of each HTML, XML or XLIFF source into its plain translation.
  std::vector<Tagged> project(const Texts& sources, const Texts& targets, const Options& options = {},
                              const Call& call = {}) const {
    size_t count = detail::pair_count(sources, targets);
    std::vector<ItemStatus> statuses(count);
    detail::Handle<bli_tagged, bli_tagged_free> tagged;
    const bli_options converted = c_options(options);
    detail::Invocation invocation(call);
    invocation.run(bli_model_project, c_handle(), sources.utf8(), sources.offsets(), targets.utf8(), targets.offsets(),
                   count, &converted, invocation.options(), tagged.out(), detail::to_c(statuses));
    const char* utf8;
    const size_t *offsets, *starts;
    const float* confidences;
    detail::check(bli_tagged_get(tagged.get(), &count, &utf8, &offsets, &confidences, &starts));
    std::vector<Tagged> results;
    for (size_t item = 0; item < count; item++) {
      results.push_back({statuses[item], detail::copy_item<std::string>(utf8, offsets, item),
                         detail::copy_item<std::vector<float>>(confidences, starts, item)});
    }
    return results;
  }

  const bli_model* c_handle() const { return handle_.get(); }

 private:
  friend WordStages;
  using Owner = detail::Handle<bli_model, bli_model_free>;

  static bli_options c_options(const Options& options) { return detail::to_c(options); }

  Owner handle_;
};

}  // namespace bli
