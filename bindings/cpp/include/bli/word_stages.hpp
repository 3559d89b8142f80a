// The stages that work with a model or without one.
#pragma once

#include "translator.hpp"

namespace bli {

/// Borrowed row-major vectors of any origin.
struct VectorsView {
  const float* values;
  size_t count;
  size_t dimension;
};

/// The indices of two sentences that translate each other.
struct MinedPair {
  size_t source;
  size_t target;
  float score;
};

namespace detail {

/// `Host` gives `c_handle()`, and `c_options(options)`.
template <class Host>
class WordStages {
 public:
  /// The main job: a lexicon from two monolingual corpora of raw sentences, by the options' `method`.
  Lexicon induce(const Texts& sources, const Texts& targets, const Options& options = {}, const Call& call = {}) const {
    return Lexicon(run_on_corpora<Lexicon::Owner>(bli_model_induce, sources, targets, options, call));
  }

  /// Aligns two strings of raw text. Throws if the pair cannot be aligned.
  Alignment align_pair(std::string_view source, std::string_view target, const Options& options = {},
                       const Call& call = {}) const {
    Alignment alignment = align({source}, {target}, Words::raw, options, call)[0];
    if (is_done(alignment.status)) return alignment;
    if (alignment.status == ItemStatus::too_long) throw Error(Status::limit, "the pair is too long to align");
    throw Error(Status::input, "the pair is not valid UTF-8");
  }

  Alignments align(const Texts& sources, const Texts& targets, Words words = Words::raw, const Options& options = {},
                   const Call& call = {}) const {
    const size_t count = pair_count(sources, targets);
    return run_aligner(bli_model_align, count, options, call, sources.utf8(), sources.offsets(), targets.utf8(),
                       targets.offsets(), count, static_cast<bli_words>(words));
  }

  /// Aligns the caller's own words, which are in order and do not overlap.
  Alignments align_words(const Texts& sources, const Lists<Span>& source_words, const Texts& targets,
                         const Lists<Span>& target_words, const Options& options = {}, const Call& call = {}) const {
    const size_t count = pair_count(sources, targets);
    const FlatLists<Span> source_spans(source_words, count), target_spans(target_words, count);
    return run_aligner(bli_model_align_words, count, options, call, sources.utf8(), sources.offsets(),
                       source_spans.items.data(), source_spans.offsets.data(), targets.utf8(), targets.offsets(),
                       target_spans.items.data(), target_spans.offsets.data(), count);
  }

  /// A lexicon from sentence pairs.
  Lexicon lexicon(const Texts& sources, const Texts& targets, Words words = Words::raw, const Options& options = {},
                  const Call& call = {}) const {
    return Lexicon(run_for_handle<Lexicon::Owner>(bli_model_lexicon, Host::c_options(options), call, model(),
                                                  sources.utf8(), sources.offsets(), targets.utf8(), targets.offsets(),
                                                  pair_count(sources, targets), static_cast<bli_words>(words)));
  }

  /// A lexicon from sentence pairs and any aligner's links.
  Lexicon lexicon_from_links(const Texts& sources, const Texts& targets, const Lists<Link>& links,
                             Words words = Words::raw, const Options& options = {}, const Call& call = {}) const {
    const size_t count = pair_count(sources, targets);
    const FlatLists<Link> flat(links, count);
    return Lexicon(run_for_handle<Lexicon::Owner>(
        bli_model_lexicon_from_links, to_c(options), call, model(), sources.utf8(), sources.offsets(), targets.utf8(),
        targets.offsets(), flat.items.data(), flat.offsets.data(), count, static_cast<bli_words>(words)));
  }

  /// Mines sentence vectors of any origin. Without a model, the options' `device` searches.
  std::vector<MinedPair> mine_vectors(VectorsView sources, VectorsView targets, const Options& options = {},
                                      const Call& call = {}) const {
    require_equal(targets.dimension, sources.dimension, "values in a target vector");
    return copy_pairs(run_for_handle<Pairs>(bli_model_mine_vectors, to_c(options), call, model(), sources.values,
                                            sources.count, targets.values, targets.count, sources.dimension));
  }

 protected:
  using Pairs = Handle<bli_pairs, bli_pairs_free>;

  static std::vector<MinedPair> copy_pairs(const Pairs& handle) {
    size_t count;
    const size_t *sources, *targets;
    const float* scores;
    check(bli_pairs_get(handle.get(), &count, &sources, &targets, &scores));
    std::vector<MinedPair> pairs(count);
    for (size_t pair = 0; pair < count; pair++) pairs[pair] = {sources[pair], targets[pair], scores[pair]};
    return pairs;
  }

  template <class Result, class Function>
  Result run_on_corpora(Function function, const Texts& sources, const Texts& targets, const Options& options,
                        const Call& call) const {
    return run_for_handle<Result>(function, Host::c_options(options), call, model(), sources.utf8(), sources.offsets(),
                                  sources.size(), targets.utf8(), targets.offsets(), targets.size());
  }

 private:
  const bli_model* model() const { return static_cast<const Host&>(*this).c_handle(); }

  template <class Function, class... Arguments>
  Alignments run_aligner(Function function, size_t count, const Options& options, const Call& call,
                         Arguments... arguments) const {
    Alignments::Owner handle;
    std::vector<ItemStatus> statuses(count);
    const bli_options c_options = Host::c_options(options);
    Invocation invocation(call);
    invocation.run(function, model(), arguments..., &c_options, invocation.options(), handle.out(), to_c(statuses));
    return {std::move(handle), std::move(statuses)};
  }
};

}  // namespace detail

/// Alignment and lexicons without an encoder. The aligner defaults to fast_align, and `induce` cannot mine.
class NoModel : public detail::WordStages<NoModel> {
  friend WordStages;
  static const bli_model* c_handle() { return nullptr; }
  static bli_options c_options(const Options& options) {
    bli_options converted = detail::to_c(options);
    if (options.aligner == Aligner::automatic && !options.trained_aligner) converted.aligner = BLI_ALIGNER_FAST_ALIGN;
    return converted;
  }
};

}  // namespace bli
