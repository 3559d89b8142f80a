// Reading sentences and sentence pairs from the files that the command reads.
#pragma once

#include "basic_options.hpp"
#include "handle.hpp"

namespace bli {

/// Tags such as "de". One that is not known is empty.
struct Languages {
  std::string source{};
  std::string target{};
};

struct Corpus {
  std::vector<std::string> lines;
  /// The lines that `keep_going` read as blank.
  size_t malformed;
  /// What was left out of the file, a line for each reason.
  std::vector<std::string> notes{};
};

struct Bitext {
  std::vector<std::string> sources;
  std::vector<std::string> targets;
  /// The lines that `keep_going` read as blank.
  size_t malformed;
  /// What was left out of the file, a line for each reason.
  std::vector<std::string> notes{};
  Languages languages{};
};

namespace detail {

using TextHandle = Handle<bli_text, bli_text_free>;

/// Calls a C function that gives a handle's two language tags.
template <class Function, class Object>
Languages copy_languages(Function function, const Object* handle) {
  const char *source, *target;
  check(function(handle, &source, &target));
  return {source, target};
}

inline std::vector<std::string> copy_texts(const char* utf8, const size_t* offsets, size_t count) {
  std::vector<std::string> texts;
  texts.reserve(count);
  for (size_t item = 0; item < count; item++) texts.push_back(copy_item<std::string>(utf8, offsets, item));
  return texts;
}

inline Corpus copy_side(const TextHandle& text, bli_side side) {
  Corpus corpus{};
  size_t count;
  const char* utf8;
  const size_t* offsets;
  check(bli_text_get(text.get(), side, &count, &utf8, &offsets, &corpus.malformed));
  corpus.lines = copy_texts(utf8, offsets, count);
  check(bli_text_notes(text.get(), &count, &utf8, &offsets));
  corpus.notes = copy_texts(utf8, offsets, count);
  return corpus;
}

inline Bitext copy_sides(const TextHandle& text) {
  Corpus sources = copy_side(text, BLI_SOURCE);
  return {std::move(sources.lines), copy_side(text, BLI_TARGET).lines, sources.malformed, std::move(sources.notes),
          copy_languages(bli_text_languages, text.get())};
}

/// Calls a C function whose parameters are a path, the file options, the new handle and the error.
template <class Owner, class Function>
Owner read_file(Function function, std::string_view path, const FileOptions& options) {
  Owner handle;
  const bli_file_options converted = to_c(options);
  checked(function, path.data(), path.size(), &converted, handle.out());
  return handle;
}

}  // namespace detail

/// Reads monolingual text, with a sentence or paragraph on each line.
inline Corpus load_corpus(std::string_view path, const FileOptions& options = {}) {
  return detail::copy_side(detail::read_file<detail::TextHandle>(bli_text_load, path, options), BLI_SOURCE);
}

/// Reads sentence pairs: lines, CSV, gettext PO, TMX or XLIFF.
inline Bitext load_bitext(std::string_view path, const FileOptions& options = {}) {
  return detail::copy_sides(detail::read_file<detail::TextHandle>(bli_text_load_pairs, path, options));
}

}  // namespace bli
