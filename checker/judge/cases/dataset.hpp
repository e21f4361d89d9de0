// A case's inputs, generated in the checker's own memory and laid out as on the device.
#pragma once

#include <cstdint>
#include <vector>

#include "model/lab/lab.hpp"

namespace warplab {

class Dataset {
 public:
  enum class Layout : uint8_t {
    Ragged,     // pitches vary from buffer to buffer, with the least alignment that is promised
    Benchmark,  // rows start on cache lines, and inputs have spare rows
    Sampled,    // the same, but only the first rows of an input are made, to be repeated on the
                // device
  };

  // Each shift from 0 to this gives different inputs: the rows from that one on.
  static constexpr int kSpareRows = 64;
  // The rows that a sample makes. It is prime, so that a row's number that has lost its high bits
  // gives another row.
  static constexpr int kSampledRows = 67;

  Dataset(Case spec, Random random, Layout layout);

  // The same case, laid out in the same way, with other values in its inputs.
  Dataset with_new_inputs(Random random) const;

  bool sampled() const { return layout_ == Layout::Sampled; }
  const Case& spec() const { return spec_; }
  int buffer_count() const { return static_cast<int>(spec_.buffers.size()); }
  size_t pitch(int buffer) const { return planes_[buffer].pitch; }
  size_t size(int buffer) const { return pitch(buffer) * planes_[buffer].rows; }
  size_t offset(int buffer, int shift) const;
  // Empty unless the buffer is an input.
  const std::vector<uint8_t>& bytes(int buffer) const { return planes_[buffer].bytes; }
  // The byte that fills a buffer before a run, and its surroundings. For floats it makes NaN.
  uint8_t poison(int buffer) const { return planes_[buffer].poison; }

  Inputs inputs(int shift) const;

 private:
  struct Plane {
    size_t pitch;
    int rows;
    uint8_t poison;
    std::vector<uint8_t> bytes;
  };

  void fill_plane(int buffer, Random random);

  Case spec_;
  Layout layout_;
  std::vector<Plane> planes_;
};

}  // namespace warplab
