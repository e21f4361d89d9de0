#include "simulator/machine/texture.hpp"

#include <algorithm>
#include <cmath>

#include "simulator/machine/lanes.hpp"
#include "simulator/program/small_floats.hpp"

namespace warplab::sim {
namespace {

using Edge = Texture::Edge;
using Format = Texture::Format;

constexpr int kOne = 256;  // weights have 8 fractional bits

// A texel along one axis, and how far towards the next one the sample lies.
struct Step {
  int64_t index = 0;
  int fraction = 0;
};

// Wrapping and mirroring need normalised coordinates.
bool clamps(const Texture& texture, int axis) {
  return texture.edge[axis] == Edge::Clamp ||
         (texture.edge[axis] != Edge::Border && !texture.normalised_coordinates);
}

Step locate(const Texture& texture, int axis, float coordinate, bool filtered) {
  constexpr double kFar = 1e9;
  double at = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -kFar, kFar);
  if (texture.normalised_coordinates) {
    // The unit cuts a normalised coordinate to fixed point before it scales it.
    constexpr double kSteps = 1 << 21;
    at = std::floor(at * kSteps) / kSteps * texture.extent[axis];
  }
  if (!filtered) return {static_cast<int64_t>(std::floor(at))};
  const double fixed = std::floor((at - 0.5) * kOne + 0.5);
  const double whole = std::floor(fixed / kOne);
  if (clamps(texture, axis) && (whole < 0 || whole >= texture.extent[axis] - 1))
    return {static_cast<int64_t>(whole)};
  return {static_cast<int64_t>(whole), static_cast<int>(fixed - whole * kOne)};
}

// -1 for the border.
int64_t resolve(const Texture& texture, int axis, int64_t index) {
  const int64_t size = texture.extent[axis];
  if (index >= 0 && index < size) return index;
  const Edge edge = texture.edge[axis];
  if (edge == Edge::Border || texture.is_buffer) return -1;
  if (clamps(texture, axis)) return index < 0 ? 0 : size - 1;
  if (edge == Edge::Wrap) return (index % size + size) % size;
  const int64_t folded = (index % (2 * size) + 2 * size) % (2 * size);
  return folded < size ? folded : 2 * size - 1 - folded;
}

uint64_t address_of(const Texture& texture, std::array<int64_t, 3> at) {
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] = resolve(texture, axis, at[axis]);
    if (at[axis] < 0) return 0;
  }
  return texture.address + (at[2] * texture.extent[1] + at[1]) * texture.pitch +
         at[0] * texture.texel_size();
}

double largest_level(const Texture& texture) {
  return std::ldexp(1, 8 * texture.channel_size - (texture.format == Format::Signed ? 1 : 0)) - 1;
}

bool gives_floats(const Texture& texture) {
  return texture.format == Format::Float || texture.normalised_values;
}

// What a point fetch returns for one channel.
uint32_t channel_bits(const Texture& texture, const Region& memory, uint64_t address, int channel) {
  if (channel >= texture.channels) return 0;
  if (address == 0) return texture.is_buffer ? 0 : bit_cast<uint32_t>(texture.border[channel]);
  const int size = texture.channel_size;
  uint32_t bits = 0;
  std::memcpy(&bits, memory.data + (address - memory.base) + ptrdiff_t{channel} * size, size);
  if (texture.format == Format::Float) {
    return size == 4 ? bits : bit_cast<uint32_t>(static_cast<float>(to_double(bits, kHalf)));
  }
  const int unused = 32 - 8 * size;
  if (texture.format == Format::Signed) bits = static_cast<int32_t>(bits << unused) >> unused;
  if (!texture.normalised_values) return bits;
  const double level = static_cast<int32_t>(bits) / largest_level(texture);
  return bit_cast<uint32_t>(static_cast<float>(std::max(level, -1.0)));
}

int times(int a, int b) { return (a * b + kOne / 2) / kOne; }

// The four weights of a square, which sum to `total`.
std::array<int, 4> square_weights(int a, int b, int total) {
  const int right = times(total, a);
  const int corner = times(right, b);
  const int first = times(total - right, kOne - b);
  return {first, right - corner, total - right - first, corner};
}

uint32_t mix(const Texture& texture, const Region& memory, const Sample& sample, int channel) {
  double sum = 0;
  for (int i = 0; i < sample.texels; ++i) {
    if (sample.weight[i] == 0) continue;
    sum += sample.weight[i] *
           double{bit_cast<float>(channel_bits(texture, memory, sample.address[i], channel))};
  }
  sum /= kOne;
  if (texture.normalised_values) {
    // Integers are filtered in 16 bits. The nudge undoes the rounding of the texels to float.
    const double levels = texture.format == Format::Signed ? 32767 : 65535;
    sum = std::floor(sum * levels + 0.502) / levels;
  }
  return bit_cast<uint32_t>(static_cast<float>(sum));
}

Sample footprint(const Texture& texture, int dimensions, std::array<float, 3> at, int layer,
                 bool filtered) {
  std::array<Step, 3> steps{};
  for (int axis = 0; axis < dimensions; ++axis)
    steps[axis] = locate(texture, axis, at[axis], filtered);
  if (dimensions < 3) steps[2].index = std::clamp(layer, 0, texture.extent[2] - 1);
  Sample result;
  result.texels = filtered ? 1 << dimensions : 1;
  for (int i = 0; i < result.texels; ++i) {
    const int slice = i / 4 == 0 ? kOne - steps[2].fraction : steps[2].fraction;
    result.weight[i] = square_weights(steps[0].fraction, steps[1].fraction, slice)[i % 4];
    result.address[i] = address_of(
        texture, {steps[0].index + i % 2, steps[1].index + i / 2 % 2, steps[2].index + i / 4});
  }
  return result;
}

}  // namespace

Sample sample(const Texture& texture, const Region& memory, int dimensions, std::array<float, 3> at,
              int layer) {
  const bool filtered = texture.filtered && gives_floats(texture) && !texture.is_buffer;
  // A line is sampled as the top edge of an image one texel high, so a border bleeds into it.
  Sample result = footprint(texture, std::max(dimensions, 2), at, layer, filtered);
  for (int channel = 0; channel < texture.channels; ++channel) {
    result.value[channel] = filtered ? mix(texture, memory, result, channel)
                                     : channel_bits(texture, memory, result.address[0], channel);
  }
  return result;
}

Sample fetch(const Texture& texture, const Region& memory, std::array<int, 3> at) {
  Sample result{{}, 1, {address_of(texture, {at[0], at[1], at[2]})}, {kOne}};
  for (int channel = 0; channel < texture.channels; ++channel) {
    result.value[channel] = channel_bits(texture, memory, result.address[0], channel);
  }
  return result;
}

Sample gather(const Texture& texture, const Region& memory, std::array<float, 3> at, int channel) {
  Sample result = footprint(texture, 2, at, 0, true);
  constexpr std::array kCorners{2, 3, 1, 0};  // anticlockwise from the lower left
  for (int i = 0; i < 4; ++i) {
    result.value[i] = channel_bits(texture, memory, result.address[kCorners[i]], channel);
    result.weight[i] = kOne / 4;
  }
  return result;
}

}  // namespace warplab::sim
