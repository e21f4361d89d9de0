#include "model/protocol/simulator_hooks.hpp"

#include "simulator/host/messages.hpp"
#include "simulator/runtime/context.hpp"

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
    context.host_memory.start_watching();
    context.host_has_incomplete_data = false;  // what the host read before was another case's
  });
}

void set_allocation_rules(uint64_t address, AllocationRules rules) {
  with_region(address, [&](Region& region, const LaunchOptions& options) {
    region.name = {ArrayName::Kind::Global, rules.name};
    region.pitch = rules.pitch;
    region.row_bytes = rules.writable_row_bytes;
    region.read_only = rules.writable_row_bytes == 0;
    // A sample cannot know which bytes are garbage, so it takes them all to be written.
    const bool sampled = options.sampling.enabled;
    region.stored_garbage = sampled ? StoredGarbage::IsIgnored : rules.stored_garbage;
    region.remembers_stores = rules.remember_stores;
    region.all_written |= sampled;
    if (region.read_only || sampled) return;
    region.all_written = false;
    std::fill_n(region.written, region.size, 0);
  });
}

void report_last_store(uint64_t address) {
  with_region(address, [&](Region& region, const LaunchOptions& /*options*/) {
    if (region.last_store) send_message(LastStore{region.last_store(address - region.base)});
  });
}

Transfers transfers_so_far() {
  Transfers transfers;
  call_despite_faults("", [&](Context& context) {
    context.host_memory.find_host_stores(context);
    transfers = context.transfers;
  });
  return transfers;
}

void repeat_bytes(uint64_t address, uint64_t period) {
  call_despite_faults("", [&](Context& context) {
    if (Region* region = context.device.memory.find(address))
      context.device.memory.repeat(*region, period);
  });
}

void set_recording(bool on) {
  call_despite_faults("", [&](Context& context) {
    context.host_memory.find_host_stores(context);
    context.recorder.set(on);
  });
}

void set_repeated_code(bool inside) {
  call_despite_faults("", [&](Context& context) {
    context.leaks.set_round(inside);
    if (!inside) context.leaks.report_repeats();
  });
}

void flush_timeline() {
  call_despite_faults("", [](Context& context) { context.queues.timeline.flush(); });
}

void replay_recording(const char* recording, uint64_t size) {
  call("", [&](Context& context) {
    // The recording has the host's stores as uploads, which must not count twice.
    context.host_memory = {};
    replay(context, {recording, size});
  });
}

}  // namespace
}  // namespace warplab::sim

extern "C" const warplab::sim::Hooks warplab_simulator_hooks{
    warplab::sim::set_launch_options, warplab::sim::set_allocation_rules,
    warplab::sim::report_last_store,  warplab::sim::transfers_so_far,
    warplab::sim::repeat_bytes,       warplab::sim::set_recording,
    warplab::sim::replay_recording,   warplab::sim::set_repeated_code,
    warplab::sim::flush_timeline};
