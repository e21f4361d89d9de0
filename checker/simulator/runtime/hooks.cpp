#include "model/protocol/simulator_hooks.hpp"

#include "simulator/runtime/context.hpp"
#include "simulator/runtime/messages.hpp"

namespace warplab::sim {
namespace {

void with_region(uint64_t address, const std::function<void(Region&, const LaunchOptions&)>& work) {
  call_despite_faults("", [&](Context& context) {
    if (Region* region = context.device.memory.find(address)) work(*region, context.launch_options);
  });
}

void set_launch_options(LaunchOptions options) {
  call_despite_faults("", [&](Context& context) {
    context.launch_options = options;
    context.device.block_work_limit = options.block_work_limit;
  });
}

void set_allocation_rules(uint64_t address, AllocationRules rules) {
  with_region(address, [&](Region& region, const LaunchOptions& options) {
    region.name = {ArrayName::Kind::Global, rules.name};
    region.pitch = rules.pitch;
    region.row_bytes = rules.writable_row_bytes;
    region.read_only = rules.writable_row_bytes == 0;
    region.holds_only_numbers = rules.holds_only_numbers;
    region.remembers_stores = rules.remember_stores;
    region.all_written |= options.sample;
    if (region.read_only || options.sample) return;
    region.all_written = false;
    std::fill_n(region.written, region.size, 0);
  });
}

void report_last_store(uint64_t address) {
  with_region(address, [&](Region& region, const LaunchOptions& /*options*/) {
    if (region.last_store) send_message(LastStore{region.last_store(address - region.base)});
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
    warplab::sim::set_launch_options, warplab::sim::set_allocation_rules,
    warplab::sim::report_last_store, warplab::sim::downloaded};
