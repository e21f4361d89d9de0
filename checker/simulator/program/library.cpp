#include "simulator/program/library.hpp"

#include "model/protocol/simulator_environment.hpp"
#include "simulator/ptx/separate_locals.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab::sim {

LoadedModule& Library::add(ptx::Module syntax) {
  LoadedModule& module = modules_.emplace_back();
  module.syntax = std::move(syntax);
  for (ptx::Function& function : module.syntax.functions) {
    if (!function.defined) continue;
    if (module.syntax.debug) ptx::separate_locals(function);
    module.functions[function.name] = &function;
    module.addresses[function.name] = next_function_ += 16;
  }
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (!variable.external || variable.space == "shared")
      module.variables[variable.name] = &variable;
  }
  return module;
}

const LoadedModule* Library::definer(const LoadedModule& home, const std::string& name) const {
  const auto defines = [&](const LoadedModule& module) {
    return module.functions.count(name) + module.variables.count(name) > 0;
  };
  if (defines(home)) return &home;
  for (const LoadedModule& module : modules_) {
    if (defines(module)) return &module;
  }
  return nullptr;
}

bool is_user_file(const std::string& path) {
  if (path.empty() || path[0] != '/' || belongs_to_toolchain(path)) return false;
  for (const std::string& prefix : split(environment(kLibraryPathsVariable), '\n')) {
    if (starts_with(path, prefix)) return false;
  }
  std::error_code ignored;
  return fs::exists(path, ignored);  // the toolkit's own libraries name files that are not here
}

}  // namespace warplab::sim
