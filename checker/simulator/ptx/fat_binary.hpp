// What nvcc embeds in a program: PTX, and the machine code that ptxas made of it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace warplab::ptx {

// What ptxas gave a kernel, for each thread.
struct Resources {
  uint32_t registers = 0;
  uint32_t local_bytes = 0;
};

struct FatBinary {
  std::string_view text;
  std::map<std::string, Resources> resources;  // by mangled name; empty with no machine code
};

// These throw SyntaxError if it is damaged or has no uncompressed PTX.
size_t fat_binary_size(const void* image);
FatBinary read_fat_binary(std::string_view image);

}  // namespace warplab::ptx
