// Carries out a recording. Every value in it is checked, since it may be forged.
#include "model/protocol/simulator_environment.hpp"
#include "simulator/runtime/execution.hpp"
#include "simulator/runtime/launch_limits.hpp"
#include "simulator/runtime/recording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

void expect(bool makes_sense) {
  if (!makes_sense) stop_unsupported(Feature::Kind::Replay);
}

std::string_view take_bytes(std::string_view& bytes, uint64_t size) {
  expect(size <= bytes.size());
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <class T>
T take(std::string_view& bytes) {
  T value;
  std::memcpy(static_cast<void*>(&value), take_bytes(bytes, sizeof value).data(), sizeof value);
  return value;
}

Region& region_holding(Context& context, uint64_t address, uint64_t size) {
  Region* region = context.device.memory.find(address, size);
  expect(region != nullptr);
  return *region;
}

// The device code comes from a file of the checker's, and never from the recording.
void load_module(Context& context, std::string_view following) {
  static const auto& fat_binary = *new std::string(read_file(environment(kFatBinaryVariable)));
  std::vector<uint64_t> managed;
  while (!following.empty()) managed.push_back(take<uint64_t>(following));
  expect(!context.modules.has_images());
  context.device.memory.plan_host_addresses(managed);
  context.modules.add_image(fat_binary.data());
  context.modules.load();
  context.device.memory.plan_host_addresses({});
}

void replay_allocation(Context& context, const Operation& operation, std::string_view name) {
  expect(operation.value <= static_cast<uint64_t>(Region::Kind::Array));
  context.device.memory.plan_host_addresses({operation.address});
  Region& region = context.allocate(operation.size, static_cast<Region::Kind>(operation.value));
  context.device.memory.plan_host_addresses({});
  expect(region.base == operation.address);
  region.find_name = [text = std::string(name)] {
    return ArrayName{text.empty() ? ArrayName::Kind::Unknown : ArrayName::Kind::Global, text};
  };
}

void replay_texture(Context& context, uint64_t handle, const Texture& texture) {
  const auto is_one_of = [](int value, std::initializer_list<int> allowed) {
    return std::count(allowed.begin(), allowed.end(), value) > 0;
  };
  const auto [width, height, depth] = texture.extent;
  expect(is_one_of(texture.channel_size, {1, 2, 4}) && is_one_of(texture.channels, {1, 2, 4}) &&
         width > 0 && height > 0 && depth > 0);
  uint64_t reach = 0;
  expect(!__builtin_mul_overflow(uint64_t{1} * height * depth - 1, texture.pitch, &reach) &&
         !__builtin_add_overflow(reach, uint64_t{1} * width * texture.texel_size(), &reach));
  region_holding(context, texture.address, reach);
  context.device.textures[handle] = texture;
}

void replay_launch(Context& context, uint64_t parameter_size, std::string_view following) {
  const auto shape = take<LaunchShape>(following);
  const std::string_view parameters = take_bytes(following, parameter_size);
  Kernel* kernel = context.modules.kernel_named(std::string(following));
  expect(context.queues.is_working() && context.queues.effects().entry.work == Work::Kernel &&
         context.queues.effects().entry.kernel.empty());
  expect(kernel != nullptr && kernel->program->parameter_size == parameters.size());
  // cudaFuncSetAttribute is not recorded, so the kernel may take all that it could have asked for.
  kernel->dynamic_shared_limit =
      context.device.spec.opt_in_shared_bytes_per_block - kernel->program->static_shared_size;
  check_launch(context.device.spec, *kernel, shape, shape.dynamic_shared);
  launch_kernel(context, *kernel, shape, {parameters.begin(), parameters.end()});
}

void replay_ordering(Queues& queues, const Operation& operation) {
  using Kind = Operation::Kind;
  const auto stream = bit_cast<StreamId>(operation.address);
  expect(queues.is_working() == (operation.kind == Kind::EndWork));
  switch (operation.kind) {
    case Kind::BeginWork:
      expect(operation.value < static_cast<uint64_t>(Work::Host));
      return queues.begin(stream, static_cast<Work>(operation.value), {}, operation.size);
    case Kind::EndWork:
      return queues.end();
    case Kind::SetMark:
      return queues.set_mark(operation.value, stream);
    case Kind::StreamWaits:
      return queues.stream_waits(stream, operation.value);
    case Kind::HostWaitsForMark:
      return queues.host_waits(operation.value);
    case Kind::HostWaitsForStream:
      return queues.host_waits(stream);
    case Kind::HostWaitsForAll:
      return queues.host_waits_for_all();
    default:
      expect(false);
  }
}

void replay_operation(Context& context, const Operation& operation, std::string_view following) {
  using Kind = Operation::Kind;
  const auto bytes_at = [&](uint64_t address) {
    Region& region = region_holding(context, address, operation.size);
    return Bytes{region.data + (address - region.base), &region};
  };
  switch (operation.kind) {
    case Kind::LoadModule:
      return load_module(context, following);
    case Kind::Allocate:
      return replay_allocation(context, operation, following);
    case Kind::Release:
      expect(region_holding(context, operation.address, 1).find_name != nullptr &&
             !context.queues.is_working());
      return context.release(region_holding(context, operation.address, 1));
    case Kind::Upload:
      expect(following.size() == operation.size);
      if (!context.queues.is_working()) context.queues.note_host_store(operation.size);
      return context.copy(bytes_at(operation.address), {bit_cast<uint8_t*>(following.data())},
                          operation.size);
    case Kind::Download:
      context.note_copy({nullptr}, bytes_at(operation.address), operation.size);
      return;
    case Kind::Copy:
      return context.copy(bytes_at(operation.address), bytes_at(operation.value), operation.size);
    case Kind::Fill:
      return context.fill(bytes_at(operation.address), static_cast<uint8_t>(operation.value),
                          operation.size);
    case Kind::CreateTexture:
      return replay_texture(context, operation.address, take<Texture>(following));
    case Kind::DestroyTexture:
      context.device.textures.erase(operation.address);
      return;
    case Kind::SetLimit:
      return context.set_limit(static_cast<cudaLimit>(operation.value % 8), operation.size);
    case Kind::Launch:
      return replay_launch(context, operation.size, following);
    case Kind::Reset:
      expect(!context.queues.is_working());
      return context.reset();
    default:
      return replay_ordering(context.queues, operation);
  }
}

}  // namespace

void replay(Context& context, std::string_view recording) {
  while (!recording.empty()) {
    const auto operation = take<Operation>(recording);
    replay_operation(context, operation, take_bytes(recording, operation.following_bytes));
  }
  context.queues.end();
  context.queues.timeline.flush();
}

}  // namespace warplab::sim
