// Places in a program: a line of source code, a thread at a line, and a byte of an array.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace warplab {

struct SourceLine {
  std::string file;  // empty if it is not known
  int line = 0;

  bool operator==(const SourceLine& other) const {
    return line == other.line && file == other.file;
  }
};

// Coordinates in a grid or a block.
struct Coordinates {
  std::array<uint32_t, 3> xyz{};
  int dimensions = 1;  // of the grid or block: 2 for a block of 16×16 threads
};

struct ThreadLocation {
  std::string file;
  int line = 0;
  Coordinates block;
  Coordinates thread;
};

// How the user would know an array. Not every array has a name.
struct ArrayName {
  enum class Kind : uint8_t {
    Unknown,
    Global,  // these two have a name
    Shared,
    Allocation,  // from a runtime call on the line `made_at`
    DeviceHeap,  // from malloc in a kernel, on the line `made_at`
    RegisteredHost,
    Local,
    KernelArguments,
    ReservedShared,  // the part of shared memory that CUDA keeps for itself
  };

  Kind kind = Kind::Unknown;
  std::string name;
  SourceLine made_at;

  bool operator==(const ArrayName& other) const {
    return kind == other.kind && name == other.name && made_at == other.made_at;
  }
};

struct ArrayOffset {
  ArrayName array;
  int64_t offset = 0;        // in bytes, and negative before the array's start
  int element_size = 0;      // 0 if it is not known
  int64_t pitch = 0;         // the bytes per row, or 0 if the array has no rows
  bool is_from_lab = false;  // the checker allocated it, so the user cannot change its size
};

}  // namespace warplab
