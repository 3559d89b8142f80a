// Progress and cancellation of one call.
#pragma once

#include <exception>
#include <functional>

#include "report.hpp"

namespace bli {

struct Progress {
  Stage stage;
  uint64_t done;
  /// 0 where it is not known.
  uint64_t total;
  /// An estimate of the whole call, from 0 to 1. It never falls.
  double fraction = 0;
};

/// A flag that makes the calls that were given it throw `Cancelled`. Any thread may set it, and it stays set.
class Cancel {
 public:
  Cancel() { detail::check(bli_cancel_new(handle_.out())); }
  void set() const { detail::check(bli_cancel_set(c_handle())); }
  const bli_cancel* c_handle() const { return handle_.get(); }

 private:
  detail::Handle<bli_cancel, bli_cancel_free> handle_;
};

struct Call {
  /// Runs on the calling thread. An exception stops the call and reaches its caller.
  std::function<void(const Progress&)> progress = nullptr;
  /// Must outlive the call.
  const Cancel* cancel = nullptr;
  /// The bytes that the call and its model may hold. The default is a share of the machine's memory.
  uint64_t memory_limit = 0;
  /// A folder that keeps finished work, so that a repeated call resumes.
  std::string work_dir{};
  /// Filled in when the call ends, even if it throws.
  Report* report = nullptr;
};

namespace detail {

/// Runs one C call, and carries an exception of the callback around C's frames.
class Invocation {
 public:
  explicit Invocation(const Call& call) : call_(call) {
    options_.struct_size = sizeof options_;
    options_.overall_progress = call.progress ? tell : nullptr;
    options_.report = call.report ? report_.out() : nullptr;
    options_.user_data = this;
    options_.cancel = call.cancel ? call.cancel->c_handle() : nullptr;
    options_.memory_limit = call.memory_limit;
    options_.work_dir = c_label(call.work_dir);
  }
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;

  const bli_call_options* options() const { return &options_; }

  template <class Function, class... Arguments>
  void run(Function function, Arguments... arguments) {
    try {
      checked(function, arguments...);
    } catch (const Error&) {
      if (!thrown_) thrown_ = std::current_exception();
    }
    if (*report_.out()) *call_.report = copy_report(report_.get());
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  static int32_t tell(void* user_data, bli_stage stage, uint64_t done, uint64_t total, double fraction) noexcept {
    auto& self = *static_cast<Invocation*>(user_data);
    try {
      if (!self.thrown_) self.call_.progress({Stage{stage}, done, total, fraction});
    } catch (...) {
      self.thrown_ = std::current_exception();
    }
    return self.thrown_ ? 1 : 0;
  }

  const Call& call_;
  bli_call_options options_{};
  Handle<bli_report, bli_report_free> report_;
  std::exception_ptr thrown_;
};

/// Calls a C function whose last parameters are the options, the call options, the new handle and the error.
template <class Owner, class Function, class COptions, class... Arguments>
Owner run_for_handle(Function function, const COptions& options, const Call& call, Arguments... arguments) {
  Owner handle;
  Invocation invocation(call);
  invocation.run(function, arguments..., &options, invocation.options(), handle.out());
  return handle;
}

}  // namespace detail
}  // namespace bli
