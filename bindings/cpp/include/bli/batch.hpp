// Batches of text and of lists, to and from C's buffers with offsets.
#pragma once

#include <initializer_list>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "error.hpp"

namespace bli {

/// Bytes `start` to `end`, exclusive, of one sentence.
using Span = bli_span;
/// The indices of a `source` and a `target` word, and a `score`.
using Link = bli_link;

/// One list for each item of a batch.
template <class Item>
using Lists = std::vector<std::vector<Item>>;

/// The text under a span. It views `sentence`.
inline std::string_view slice(std::string_view sentence, Span span) {
  return sentence.substr(span.start, span.end - span.start);
}

/// A copy of UTF-8 strings in one buffer. Any range of strings or views converts to it, and so does a braced list.
class Texts {
 public:
  Texts() = default;
  Texts(std::initializer_list<std::string_view> texts) { append(texts); }
  template <class Range, class = std::enable_if_t<std::is_convertible_v<
                             decltype(*std::begin(std::declval<const Range&>())), std::string_view>>>
  Texts(const Range& texts) {
    append(texts);
  }

  void push_back(std::string_view text) {
    if (offsets_.empty()) offsets_.push_back(0);
    utf8_ += text;
    offsets_.push_back(utf8_.size());
  }

  size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  const char* utf8() const { return utf8_.data(); }
  const size_t* offsets() const { return offsets_.data(); }

 private:
  template <class Range>
  void append(const Range& texts) {
    for (const auto& text : texts) push_back(text);
  }

  std::string utf8_;
  std::vector<size_t> offsets_;
};

namespace detail {

/// C takes one count for several arrays, so it cannot make this check.
inline void require_equal(size_t given, size_t expected, const char* what) {
  if (given == expected) return;
  throw Error(Status::argument,
              "expected " + std::to_string(expected) + " " + what + ", but got " + std::to_string(given));
}

/// An option that C reads up to its first NUL. It borrows `text`.
inline const char* c_label(const std::string& text) {
  if (text.find('\0') != std::string::npos) throw Error(Status::argument, "an option's text holds NUL");
  return text.c_str();
}

inline size_t pair_count(const Texts& sources, const Texts& targets) {
  require_equal(targets.size(), sources.size(), "targets");
  return sources.size();
}

template <class Item>
struct FlatLists {
  FlatLists(const Lists<Item>& lists, size_t count) {
    require_equal(lists.size(), count, "lists");
    for (const auto& list : lists) {
      items.insert(items.end(), list.begin(), list.end());
      offsets.push_back(items.size());
    }
  }

  std::vector<Item> items;
  std::vector<size_t> offsets{0};
};

/// One item of a batch that C owns.
template <class Container>
Container copy_item(const typename Container::value_type* values, const size_t* offsets, size_t index) {
  return Container(values + offsets[index], values + offsets[index + 1]);
}

inline bli_item_status* to_c(std::vector<ItemStatus>& statuses) {
  return reinterpret_cast<bli_item_status*>(statuses.data());
}

}  // namespace detail
}  // namespace bli
