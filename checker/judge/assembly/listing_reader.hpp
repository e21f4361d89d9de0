// Sorts the instructions in a compiler's listing by function and by source line.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/gpu/assembly.hpp"

namespace warplab {

struct ListedFunction {
  std::string name;  // mangled
  bool is_kernel = false;
  AssemblyByLine lines;
};

// An instruction belongs to the innermost line, among the calls that were inlined, whose file is
// one of `user_files`. The simulator's counters follow the same rule.
std::vector<ListedFunction> read_ptx(std::string_view ptx, const std::set<std::string>& user_files);

// Adds the output of `nvdisasm --print-line-info-inline` to the functions of the same names.
void add_sass(std::string_view listing, const std::set<std::string>& user_files,
              std::vector<ListedFunction>& functions);

}  // namespace warplab
