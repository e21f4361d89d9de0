// tex and tld4. machine/texture.cpp does the sampling.
#include <fmt/format.h>

#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/machine/memory_access.hpp"

namespace warplab::sim {
namespace {

struct FetchMode {
  uint8_t dimensions;
  bool layered;
  bool by_index;
  int8_t gathered_channel;  // or -1
};

struct Bound {
  const Texture* texture = nullptr;
  Region* memory = nullptr;
};

Bound look_up(Warp& warp, const Op& op, int lane) {
  Block& block = warp.block();
  const std::map<uint64_t, Texture>& textures = block.launch().device().textures;
  const auto found = textures.find(warp.input(op, 0, lane));
  Region* memory =
      found != textures.end() ? block.global_region(found->second.address, 1) : nullptr;
  if (memory != nullptr) return {&found->second, memory};
  block.report(warp, lane, FindingKind::OutOfBounds, warp.site_of(op), [&](LaunchFinding& finding) {
    finding.details =
        found != textures.end() ? finding::Simple::FreedTexture : finding::Simple::NotATexture;
  });
  throw Fault{Fault::IllegalAddress};
}

Sample sample_for(Warp& warp, const Op& op, const FetchMode& mode, const Bound& bound, int lane) {
  const int first = mode.layered ? 2 : 1;
  std::array<float, 3> at{};
  std::array<int, 3> index{};
  for (int axis = 0; axis < mode.dimensions; ++axis) {
    const auto bits = static_cast<uint32_t>(warp.input(op, first + axis, lane));
    at[axis] = bit_cast<float>(bits);
    index[axis] = static_cast<int>(bits);
  }
  const int layer = mode.layered ? static_cast<int>(warp.input(op, 1, lane)) : 0;
  if (mode.layered) index[2] = layer;
  if (mode.by_index) return fetch(*bound.texture, *bound.memory, index);
  if (mode.gathered_channel >= 0)
    return gather(*bound.texture, *bound.memory, at, mode.gathered_channel);
  return sample(*bound.texture, *bound.memory, mode.dimensions, at, layer);
}

void spoil_if_unwritten(Warp& warp, const Op& op, const Bound& bound, const Sample& sampled,
                        int lane) {
  const Region& memory = *bound.memory;
  const int size = bound.texture->channel_size;
  for (int i = 0; i < sampled.texels; ++i) {
    if (sampled.address[i] == 0 || sampled.weight[i] == 0) continue;
    for (int channel = 0; channel < std::min<int>(bound.texture->channels, op.outs); ++channel) {
      const uint64_t address = sampled.address[i] + static_cast<uint64_t>(channel) * size;
      if (std::memchr(memory.written + (address - memory.base), 0, size) == nullptr) continue;
      const Origin origin{address,
                          warp.site_of(op),
                          static_cast<uint16_t>(warp.thread(lane)),
                          GarbageSource::Global,
                          true,
                          sampled.texels > 1,
                          false};
      warp.garbage().taint(op.out[channel], lane, ~0U, origin);
    }
  }
}

// So that a kernel that writes the memory under its own texture is seen to race.
void announce_reads(Warp& warp, const Fetch& fetched, Region& memory) {
  for (int i = 0; i < fetched.texels; ++i) {
    Request request{fetched.op, AccessType::Read, Space::Global, fetched.texel_size, 0};
    for_lanes(fetched.lanes, [&](int lane) {
      request.address[lane] = fetched.address[lane][i];
      if (request.address[lane] != 0) request.lanes |= lane_bit(lane);
    });
    if (request.lanes == 0) continue;
    const AddressPattern& pattern =
        warp.block().patterns().find(request.address, request.lanes, request.size);
    warp.block().notify_access(warp, Access{request, memory, request.lanes, pattern});
  }
}

void run_fetch(Warp& warp, const Op& op) {
  const auto mode = mode_of<FetchMode>(op);
  for (int i = 0; i < op.ins; ++i)
    warp.garbage().check_use(op, op.in[i], warp.active(), GarbageUse::Address);
  for (Mask left = warp.active(); left != 0;) {
    const Bound bound = look_up(warp, op, first_lane(left));
    const uint64_t object = warp.input(op, 0, first_lane(left));
    Fetch fetched{&op, 0, bound.texture->filtered, bound.texture->texel_size(),
                  static_cast<int64_t>(bound.texture->pitch)};
    for_lanes(left, [&](int lane) {
      if (warp.input(op, 0, lane) != object) return;
      const Sample sampled = sample_for(warp, op, mode, bound, lane);
      fetched.lanes |= lane_bit(lane);
      fetched.texels = sampled.texels;
      for (int i = 0; i < sampled.texels; ++i)
        fetched.address[lane][i] = sampled.weight[i] != 0 ? sampled.address[i] : 0;
      for (int k = 0; k < op.outs; ++k) {
        warp.set(op.out[k], false, lane, k < 4 ? sampled.value[k] : ~0U);  // all memory is resident
        warp.garbage().clear(op.out[k], lane_bit(lane));
      }
      if (!bound.memory->all_written) spoil_if_unwritten(warp, op, bound, sampled, lane);
    });
    left &= ~fetched.lanes;
    warp.block().notify(&Observer::on_fetch, warp, fetched, *bound.memory);
    if (bound.memory->kind != Region::Kind::Array) announce_reads(warp, fetched, *bound.memory);
  }
}

void texture(Decoder& d) {
  const int geometry = d.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
  const int channel = d.name() == "tld4" ? d.take_one_of({"r", "g", "b", "a"}) : -1;
  // With no mipmaps, a level or a gradient changes nothing.
  const int detail = d.take_one_of({"base", "level", "grad"});
  if (geometry < 0 || !d.take("v4") || d.take_type().bits != 32 ||
      d.operand_count() > 2U + std::max(detail, 0))
    throw UnsupportedCode{};
  const Type coordinate = d.take_type();
  const FetchMode mode{static_cast<uint8_t>(geometry % 3 + 1), geometry >= 3,
                       !coordinate.is_float(), static_cast<int8_t>(channel)};

  const std::vector<ptx::Operand>& address = d.operand(1).parts;
  if (address.size() != 2) throw UnsupportedCode{};
  const std::vector<ptx::Operand> coordinates =
      address[1].parts.empty() ? std::vector{address[1]} : address[1].parts;
  const size_t count = mode.dimensions + (mode.layered ? 1 : 0);
  if (coordinates.size() < count) throw UnsupportedCode{};
  std::vector<Reg> ins{d.in(address[0], kU64)};
  for (size_t i = 0; i < count; ++i)
    ins.push_back(d.in(coordinates[i], mode.layered && i == 0 ? kU32 : coordinate));

  std::vector<Reg> outs;
  for (const ptx::Operand& part : d.elements(0)) {
    for (const ptx::Operand& element : part.parts.empty() ? std::vector{part} : part.parts)
      outs.push_back(d.out(element, kU32));
  }
  d.emit(run_fetch, outs, ins, Unit::Texture, Spread::Own).mode = pack(mode);
}

}  // namespace

Family texture_family() { return {{"tex", texture}, {"tld4", texture}}; }

}  // namespace warplab::sim
