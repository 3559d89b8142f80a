// The build's optional parts, and the machine's devices.
#pragma once

#include "basic_options.hpp"
#include "handle.hpp"

namespace bli {

/// Whether this build has "cuda", "hub" or "faiss".
inline bool build_has(const std::string& feature) {
  uint32_t answer;
  detail::check(bli_build_has(detail::c_label(feature), &answer));
  return answer != 0;
}

struct DeviceInfo {
  /// These two choose it in `ModelOptions`.
  Device device;
  uint32_t device_index;
  std::string name;
  /// In bytes.
  uint64_t memory;
  /// Why it cannot be used. It is empty if it can.
  std::string problem;
};

/// The CPU, and then each GPU.
inline std::vector<DeviceInfo> devices() {
  size_t count;
  detail::Handle<bli_devices, bli_devices_free> list;
  detail::checked(bli_devices_list, &count, list.out());
  std::vector<DeviceInfo> found;
  for (size_t item = 0; item < count; item++) {
    bli_device device;
    uint32_t index;
    uint64_t memory;
    const char *name, *problem;
    detail::check(bli_devices_get(list.get(), item, &device, &index, &memory, &name, &problem));
    found.push_back({Device{device}, index, name, memory, problem});
  }
  return found;
}

}  // namespace bli
