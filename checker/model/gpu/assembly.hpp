// The instructions that the compiler made from each source line of the kernels that ran.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace warplab {

struct LineAssembly {
  std::vector<std::string> ptx;  // in the order of the program
  std::vector<std::string> sass;
};

using AssemblyByLine = std::map<std::pair<std::string, int>, LineAssembly>;  // by file and line

struct Assembly {
  enum class Sass : uint8_t { Included, NoDisassembler, Failed };

  std::map<std::string, AssemblyByLine> kernels;  // by LaunchProfile::kernel
  Sass sass = Sass::NoDisassembler;
};

}  // namespace warplab
