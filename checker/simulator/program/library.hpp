// The PTX modules of a process, and the names in them.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "model/gpu/kernel_name.hpp"
#include "simulator/program/program.hpp"
#include "simulator/ptx/syntax.hpp"

namespace warplab::sim {

struct LoadedModule {
  ptx::Module syntax;
  // Of its functions, and of its global and constant variables once they have been placed.
  std::unordered_map<std::string, uint64_t> addresses;
  std::unordered_map<std::string, const ptx::Function*> functions;
  std::unordered_map<std::string, const ptx::Variable*> variables;
};

class Library {
 public:
  explicit Library(uint64_t first_address = kFunctionAddresses) : next_function_(first_address) {}

  LoadedModule& add(ptx::Module syntax);
  const std::deque<LoadedModule>& modules() const { return modules_; }

  // The module that defines the name: `home` if it does, else the first that does, else null.
  const LoadedModule* definer(const LoadedModule& home, const std::string& name) const;

 private:
  std::deque<LoadedModule> modules_;
  uint64_t next_function_;
};

// Whether the file is the user's own, and not the toolkit's, the system's or the course's.
bool is_user_file(const std::string& path);

}  // namespace warplab::sim
