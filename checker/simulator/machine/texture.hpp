// A texture unit, fitted to what an H100 returns.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/machine/region.hpp"

namespace warplab::sim {

struct Texture {
  enum class Format : uint8_t { Signed, Unsigned, Float };
  enum class Edge : uint8_t { Wrap, Clamp, Mirror, Border };

  uint64_t address = 0;
  std::array<int, 3> extent{1, 1, 1};
  uint64_t pitch = 0;
  Format format = Format::Float;
  int channel_size = 4;
  int channels = 1;
  bool is_buffer = false;  // linear memory, fetched by index
  std::array<Edge, 3> edge{};
  std::array<float, 4> border{};
  bool filtered = false;
  bool normalised_coordinates = false;
  bool normalised_values = false;

  int texel_size() const { return channel_size * channels; }
};

struct Sample {
  std::array<uint32_t, 4> value{};  // the bits of a float or an integer
  int texels = 0;
  std::array<uint64_t, 8> address{};  // of the texels that it was made from; 0 for the border
  std::array<int, 8> weight{};        // in 256ths
};

// `layer` picks a slice, for a layered texture of `dimensions` 1 or 2.
Sample sample(const Texture& texture, const Region& memory, int dimensions, std::array<float, 3> at,
              int layer);
Sample fetch(const Texture& texture, const Region& memory, std::array<int, 3> at);
// One channel of the four texels that a filtered 2D fetch would mix.
Sample gather(const Texture& texture, const Region& memory, std::array<float, 3> at, int channel);

}  // namespace warplab::sim
