// Notices what host code stores in managed and pinned memory, which takes no runtime call. Such
// stores count as uploads, and are recorded as uploads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace warplab::sim {

struct Context;

class HostMemory {
 public:
  // Looking costs a pass over all such memory per runtime call, so it is off until asked for.
  void start_watching() { watching_ = true; }

  // Finds the pages that have changed since the last look.
  void find_host_stores(Context& context) { look(context, Writer::Host); }

  // While one exists, whatever changes is the device's doing.
  class DeviceAccess {
   public:
    explicit DeviceAccess(Context& context);
    DeviceAccess(const DeviceAccess&) = delete;
    DeviceAccess& operator=(const DeviceAccess&) = delete;
    ~DeviceAccess();

   private:
    Context& context_;
  };

 private:
  enum class Writer : uint8_t { Host, Device };
  void look(Context& context, Writer writer);

  bool watching_ = false;
  std::map<uint64_t, std::vector<size_t>> page_hashes_;  // by Region::serial
};

}  // namespace warplab::sim
