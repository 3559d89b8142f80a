// libbli for C++17, over bli.h, which documents each function and option.
// Licensed under MIT or Apache-2.0, at your option.
#pragma once

#include "bli/machine.hpp"
#include "bli/model.hpp"
#include "bli/run.hpp"
#include "bli/translator.hpp"

namespace bli {

inline std::string_view version() { return bli_version(); }

}  // namespace bli
