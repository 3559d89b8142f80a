// Requests from files to files, as the command runs them.
#pragma once

#include "translator.hpp"

namespace bli {

using Paths = std::vector<std::string>;

namespace detail {

inline std::vector<const char*> c_paths(const Paths& paths) {
  std::vector<const char*> pointers;
  for (const std::string& path : paths) pointers.push_back(c_label(path));
  return pointers;
}

inline Report run(const bli_model* model, Request request, const Paths& inputs, const std::string& output,
                  const Options& options, Call call) {
  Report own;
  if (!call.report) call.report = &own;
  const bli_options converted = to_c(options);
  Invocation invocation(call);
  invocation.run(bli_run, model, static_cast<bli_request>(request), c_paths(inputs).data(), inputs.size(),
                 c_label(output), &converted, invocation.options());
  return *call.report;
}

inline Lexicon run_for_lexicon(const bli_model* model, Request request, const Paths& inputs, const Options& options,
                               const Call& call) {
  return Lexicon(run_for_handle<Lexicon::Owner>(bli_run_for_lexicon, to_c(options), call, model,
                                                static_cast<bli_request>(request), c_paths(inputs).data(),
                                                inputs.size()));
}

}  // namespace detail

/// Does what the command of that name does. It opens `options.model` if it needs an encoder; `Model::run` uses an open
/// one. `output` may be empty for an evaluation, and where `source_output` and `target_output` are set.
inline Report run(Request request, const Paths& inputs, const std::string& output, const Options& options = {},
                  const Call& call = {}) {
  return detail::run(nullptr, request, inputs, output, options, call);
}

/// The same for a request that makes a lexicon, which is returned with its examples instead of written.
inline Lexicon run_for_lexicon(Request request, const Paths& inputs, const Options& options = {},
                               const Call& call = {}) {
  return detail::run_for_lexicon(nullptr, request, inputs, options, call);
}

}  // namespace bli
