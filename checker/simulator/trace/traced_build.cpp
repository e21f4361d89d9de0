#include "simulator/trace/traced_build.hpp"

#include <algorithm>
#include <utility>

#include "model/protocol/simulator_environment.hpp"
#include "simulator/passes/link_kernel.hpp"
#include "simulator/trace/markers.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

UserFiles read_user_files(const ptx::Module& module) {
  UserFiles files;
  for (const auto& [number, name] : module.files) {
    std::error_code ignored;
    const fs::path path = fs::weakly_canonical(name, ignored);
    // A #line directive can name anything, even a device.
    if (is_user_file(path) && fs::is_regular_file(path, ignored))
      files[number] = split(with_unix_line_ends(read_file(path)), '\n');
  }
  return files;
}

}  // namespace

TracedBuild::TracedBuild(const Library& loaded) {
  auto original = loaded.modules().begin();
  for (const std::string& file : split(environment(kDebugPtxVariable), '\n')) {
    const std::string text = read_file(file);
    ptx::Module syntax;
    try {
      syntax = ptx::parse(text);
    } catch (const ptx::SyntaxError&) {
      continue;  // `loaded` lacks it too
    }
    LoadedModule& module = library_.add(std::move(syntax));
    module.addresses = original->addresses;
    copies_[&*original++] = &module;
    add_module(text, module);
  }
}

void TracedBuild::add_module(const std::string& ptx_text, LoadedModule& module) {
  std::map<std::string, const dwarf::Entry*> functions;  // by the label at which each begins
  for (const dwarf::Entry& entry : entries_.emplace_back(dwarf::read_entries(ptx_text))) {
    if (entry.tag == dwarf::Tag::Function) functions[entry.text(dwarf::Attribute::LowPc)] = &entry;
    const dwarf::Value* place = entry.find(dwarf::Attribute::Location);
    if (entry.tag == dwarf::Tag::Variable && place != nullptr && place->locations.size() == 1 &&
        place->locations[0].kind == dwarf::Location::Kind::AtSymbol)
      tables_.arrays.push_back({place->locations[0].name, array_type_of(entry.type())});
  }
  const UserFiles files = read_user_files(module.syntax);
  for (ptx::Function& function : module.syntax.functions) {
    const auto is_entry = [&](const ptx::Label& label) { return functions.count(label.name) > 0; };
    const auto label = std::find_if(function.labels.begin(), function.labels.end(), is_entry);
    FunctionVariables variables;
    if (label != function.labels.end())
      variables = find_variables(*functions[label->name], function, module.syntax, files, tables_);
    add_markers(function, variables, module.syntax, files, tables_);
  }
}

const Program& TracedBuild::program(const LoadedModule& module, const std::string& kernel) {
  const auto [entry, is_new] = programs_.try_emplace({&module, kernel});
  const LoadedModule& copy = *copies_.at(&module);
  if (is_new)
    entry->second = link_kernel(library_, copy, *copy.functions.at(kernel), decode_with_markers);
  return entry->second;
}

const ArrayType* TracedBuild::declared_type(const Program& program,
                                            const std::string& array_name) const {
  // Several kernels may each have a `tile`. Its symbol then starts with that of its function.
  const auto is_in_program = [&](const std::string& symbol) {
    for (const LoadedModule& module : library_.modules()) {
      for (const auto& [name, address] : module.addresses) {
        const auto is_it = [&address = address](const Routine& one) {
          return one.address == address;
        };
        const std::string stem = starts_with(name, "_Z") ? name.substr(2) : name;
        if (contains(symbol, stem + "E") &&
            std::any_of(program.routines.begin(), program.routines.end(), is_it))
          return true;
      }
    }
    return false;
  };
  const ArrayType* any = nullptr;
  for (const DeclaredArray& array : tables_.arrays) {
    if (readable_name(array.symbol) != array_name) continue;
    if (is_in_program(array.symbol)) return &array.type;
    if (any == nullptr) any = &array.type;
  }
  return any;
}

}  // namespace warplab::sim
