// Translation models.
#pragma once

#include "call.hpp"
#include "options.hpp"

namespace bli {

/// The text of an item that is not done is empty. `ItemStatus::cut` marks one that reached its limit.
struct Translations {
  std::vector<std::string> texts;
  std::vector<ItemStatus> statuses;
};

/// An mBART, NLLB or T5 model on a device. Point to one in `Options` for the methods that generate.
class Translator {
 public:
  /// Opens a folder, or a model by its name on the Hugging Face hub.
  explicit Translator(std::string_view name, const ModelOptions& options = {}, const Call& call = {})
      : handle_(detail::run_for_handle<Owner>(bli_translator_open, detail::to_c(options), call, name.data(),
                                              name.size())) {}

  /// Translates from the options' `source_language` to their `target_language`.
  Translations translate(const Texts& sentences, const Options& options, const Call& call = {}) const {
    detail::TextHandle text;
    std::vector<ItemStatus> statuses(sentences.size());
    const bli_options converted = detail::to_c(options);
    detail::Invocation invocation(call);
    invocation.run(bli_translator_translate, c_handle(), sentences.utf8(), sentences.offsets(), sentences.size(),
                   &converted, invocation.options(), text.out(), detail::to_c(statuses));
    return {detail::copy_side(text, BLI_SOURCE).lines, std::move(statuses)};
  }

  const bli_translator* c_handle() const { return handle_.get(); }

 private:
  using Owner = detail::Handle<bli_translator, bli_translator_free>;
  Owner handle_;
};

inline const bli_translator* detail::c_handle_of(const Translator& translator) { return translator.c_handle(); }

}  // namespace bli
