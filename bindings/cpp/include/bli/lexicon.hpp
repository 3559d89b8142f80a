// Lexicons and their filters.
#pragma once

#include "files.hpp"

namespace bli {

/// What a seed lexicon taught about which entries are right. It has `load` and `save`.
struct Filter : detail::Saveable<Filter, bli_filter, bli_filter_load, bli_filter_save, bli_filter_free> {
  using Saveable::Saveable;
};

struct Entry {
  std::string source;
  std::string target;
  float score;
  uint64_t link_count;
};

/// What an entry's score rests on.
using Features = bli_features;

/// One side of an example.
struct Quotation {
  std::string sentence;
  /// Where the entry's word stands in it.
  Span word;
  /// The segment's id in its file, or else its number from 1.
  std::string id;
};

struct Example {
  Quotation source;
  Quotation target;
};

/// Word translations. It also has `load` and `save`.
class Lexicon : public detail::Saveable<Lexicon, bli_lexicon, bli_lexicon_load, bli_lexicon_save, bli_lexicon_free> {
 public:
  using Saveable::load;
  using Saveable::save;
  using Saveable::Saveable;

  static Lexicon load(std::string_view path, const FileOptions& options) {
    return Lexicon(detail::read_file<Owner>(bli_lexicon_load_with, path, options));
  }

  /// The extension chooses the format, and the options' languages replace the lexicon's own.
  void save(std::string_view path, const FileOptions& options) const {
    const bli_file_options converted = detail::to_c(options);
    detail::checked(bli_lexicon_save_with, c_handle(), path.data(), path.size(), &converted);
  }

  /// A lexicon of given entries, such as a seed.
  static Lexicon from_words(const Texts& sources, const Texts& targets) {
    return create(bli_lexicon_new, sources.utf8(), sources.offsets(), targets.utf8(), targets.offsets(),
                  detail::pair_count(sources, targets));
  }

  size_t size() const { return columns().count; }
  size_t sentence_pairs() const { return columns().sentence_pairs; }

  std::vector<Entry> entries() const {
    const Columns all = columns();
    std::vector<Entry> entries;
    entries.reserve(all.count);
    for (size_t index = 0; index < all.count; index++) entries.push_back(all.entry(index));
    return entries;
  }

  /// A word's entries, ignoring case and variants of spelling.
  std::vector<Entry> lookup(std::string_view word, Side side = Side::source) const {
    const Columns all = columns();
    std::vector<Entry> entries;
    for (const size_t index : find(word, side)) entries.push_back(all.entry(index));
    return entries;
  }

  /// The same as indices into `entries()`, which the next three functions take.
  std::vector<size_t> find(std::string_view word, Side side = Side::source) const {
    size_t count;
    const size_t* indices;
    detail::check(
        bli_lexicon_lookup_side(c_handle(), static_cast<bli_side>(side), word.data(), word.size(), &count, &indices));
    return {indices, indices + count};
  }

  Features features(size_t entry) const {
    Features features;
    detail::check(bli_lexicon_entry(c_handle(), entry, &features, nullptr));
    return features;
  }

  /// As many as `Options::examples` asked for.
  std::vector<Example> examples(size_t entry) const {
    size_t count;
    detail::check(bli_lexicon_entry(c_handle(), entry, nullptr, &count));
    std::vector<Example> examples;
    for (size_t i = 0; i < count; i++)
      examples.push_back({quotation(entry, i, BLI_SOURCE), quotation(entry, i, BLI_TARGET)});
    return examples;
  }

  /// These entries, with their features and examples.
  Lexicon subset(const std::vector<size_t>& entries) const {
    return create(bli_lexicon_subset, c_handle(), entries.data(), entries.size());
  }

  Languages languages() const { return detail::copy_languages(bli_lexicon_languages, c_handle()); }

  /// What a user should know of how the lexicon was made, a line each.
  std::vector<std::string> notes() const {
    size_t count;
    const char* text;
    const size_t* offsets;
    detail::check(bli_lexicon_notes(c_handle(), &count, &text, &offsets));
    return detail::copy_texts(text, offsets, count);
  }

  /// The filter that was trained on a seed to make this lexicon. Throws if none was.
  Filter filter() const { return Filter::create(bli_lexicon_filter, c_handle()); }

  /// The sentence pairs that were generated to make this lexicon. There are none if its method only mined.
  Bitext generated() const {
    detail::TextHandle text;
    detail::checked(bli_lexicon_generated, c_handle(), text.out());
    return detail::copy_sides(text);
  }

 private:
  Quotation quotation(size_t entry, size_t example, bli_side side) const {
    const char *sentence, *id;
    size_t sentence_length, id_length;
    Span word;
    detail::check(
        bli_lexicon_example(c_handle(), entry, example, side, &sentence, &sentence_length, &word, &id, &id_length));
    return {{sentence, sentence_length}, word, {id, id_length}};
  }

  struct Columns {
    size_t count, sentence_pairs;
    const char *sources, *targets;
    const size_t *source_offsets, *target_offsets;
    const float* scores;
    const uint64_t* link_counts;

    Entry entry(size_t index) const {
      return {detail::copy_item<std::string>(sources, source_offsets, index),
              detail::copy_item<std::string>(targets, target_offsets, index), scores[index], link_counts[index]};
    }
  };

  Columns columns() const {
    Columns all;
    detail::check(bli_lexicon_entries(c_handle(), &all.count, &all.scores, &all.link_counts, &all.sentence_pairs));
    detail::check(bli_lexicon_words(c_handle(), BLI_SOURCE, &all.sources, &all.source_offsets));
    detail::check(bli_lexicon_words(c_handle(), BLI_TARGET, &all.targets, &all.target_offsets));
    return all;
  }
};

}  // namespace bli
