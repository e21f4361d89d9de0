// A whole program of the user's, built for the simulator.
#pragma once

#include "judge/compile/nvcc.hpp"

namespace warplab {

struct ProgramSources {
  std::vector<Source> files;
  std::vector<fs::path> include_folders;
  std::vector<std::string> defines;
  bool debug = false;  // the -G builds must succeed
  std::vector<std::string> compiler_flags;
  std::vector<std::string> linker_flags;
  bool separately = false;  // as with -rdc=true
};

struct BuiltProgram {
  BuildResult executable;
  std::vector<fs::path> debug_ptx;
};

BuiltProgram build_program(const ProgramSources& sources);

}  // namespace warplab
