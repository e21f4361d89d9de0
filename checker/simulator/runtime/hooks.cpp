#include "simulator/hooks.hpp"

#include "simulator/runtime/context.hpp"
#include "simulator/runtime/report.hpp"

namespace warplab::sim {
namespace {

void with_region(uint64_t address, const std::function<void(Region&, const Effort&)>& work) {
  call_despite_faults("", [&](Context& context) {
    if (Region* region = context.device.memory.find(address)) work(*region, context.effort);
  });
}

void set_effort(Effort effort) {
  call_despite_faults("", [&](Context& context) {
    context.effort = effort;
    context.device.longest_block = effort.longest_block;
  });
}

void describe(uint64_t address, const char* name, int pitch, int writable_bytes) {
  with_region(address, [&](Region& region, const Effort& effort) {
    region.name = name;
    region.pitch = pitch;
    region.row_bytes = writable_bytes;
    region.read_only = writable_bytes == 0;
    region.all_written |= effort.sample;
    if (region.read_only || effort.sample) return;
    region.all_written = false;
    std::fill_n(region.written, region.size, 0);
  });
}

void report_last_store(uint64_t address) {
  with_region(address, [&](Region& region, const Effort& /*effort*/) {
    if (region.last_store) report_place("last_store", region.last_store(address - region.base));
  });
}

uint64_t downloaded() {
  uint64_t bytes = 0;
  call_despite_faults("", [&](Context& context) { bytes = context.downloaded; });
  return bytes;
}

}  // namespace
}  // namespace warplab::sim

extern "C" const warplab::sim::Hooks warplab_simulator_hooks{
    warplab::sim::set_effort, warplab::sim::describe, warplab::sim::report_last_store,
    warplab::sim::downloaded};
