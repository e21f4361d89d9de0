#include "simulator/decoder/linker.hpp"

#include <algorithm>

#include "support/files.hpp"

namespace warplab::sim {
namespace {

// Every function that a kernel can reach, by name or through a pointer that it takes.
void collect_names(const Library& library, const LoadedModule& home, const ptx::Operand& operand,
                   std::vector<std::pair<const LoadedModule*, const ptx::Function*>>& functions,
                   std::vector<const ptx::Variable*>& shared) {
  for (const ptx::Operand& part : operand.parts)
    collect_names(library, home, part, functions, shared);
  if (operand.name.empty() || operand.name[0] == '%') return;
  const LoadedModule* module = library.definer(home, operand.name);
  if (module == nullptr) return;
  const auto add = [](auto& list, const auto& item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
  };
  if (const auto found = module->functions.find(operand.name); found != module->functions.end()) {
    add(functions, std::pair{module, found->second});
  } else if (module->variables.at(operand.name)->space == "shared") {
    add(shared, module->variables.at(operand.name));
  }
}

bool calls_through_pointer(const ptx::Instruction& instruction) {
  const auto is_register = [](const ptx::Operand& operand) {
    return operand.name.substr(0, 1) == "%";
  };
  return instruction.opcode.substr(0, 4) == "call" &&
         std::any_of(instruction.operands.begin(), instruction.operands.end(), is_register);
}

}  // namespace

Linker::Linker(const Library& library, Program& program, const LoadedModule& module,
               const ptx::Function& kernel)
    : library_(library), program_(program), functions_{{&module, &kernel}} {
  lay_out_shared(find_reachable());
}

// Fills `functions_`, and returns the shared arrays that they use.
std::vector<const ptx::Variable*> Linker::find_reachable() {
  std::vector<const ptx::Variable*> shared;
  bool took_all = false;
  for (size_t next = 0; next < functions_.size();) {
    const auto [home, function] = functions_[next++];
    for (const ptx::Variable& variable : function->variables) {
      if (variable.space == "shared") shared.push_back(&variable);
    }
    for (const ptx::Instruction& instruction : function->instructions) {
      for (const ptx::Operand& operand : instruction.operands) {
        collect_names(library_, *home, operand, functions_, shared);
      }
      if (took_all || !calls_through_pointer(instruction)) continue;
      // The pointer may come from a table or from another kernel, so it can be any function.
      took_all = true;
      for (const LoadedModule& module : library_.modules()) {
        for (const ptx::Function& other : module.syntax.functions) {
          if (other.is_kernel) continue;
          collect_names(library_, module, {ptx::Operand::Kind::Name, other.name}, functions_,
                        shared);
        }
      }
    }
  }
  return shared;
}

// Every `extern __shared__` array is the same memory, which follows the static arrays.
void Linker::lay_out_shared(const std::vector<const ptx::Variable*>& variables) {
  constexpr uint64_t kTooMuch = 1 << 20;  // any launch will be refused, and offsets stay small
  std::vector<SharedArray>& arrays = program_.shared_arrays;
  arrays.push_back({{ArrayName::Kind::ReservedShared}, {0, kReservedSharedSize}});
  uint64_t end = kReservedSharedSize;
  uint64_t dynamic_alignment = 16;
  for (const ptx::Variable* variable : variables) {
    if (variable->external) {
      dynamic_alignment = std::max(dynamic_alignment, variable->alignment);
      continue;
    }
    const auto offset = static_cast<uint32_t>(round_up(end, variable->alignment));
    shared_addresses_[variable] = shared_address(arrays.size(), offset);
    arrays.push_back({{ArrayName::Kind::Shared, readable_name(variable->name)},
                      {offset, static_cast<uint32_t>(variable->size)}});
    end = std::min(offset + variable->size, kTooMuch);
  }
  program_.static_shared_size = static_cast<uint32_t>(end) - kReservedSharedSize;
  program_.dynamic_shared_offset = static_cast<uint32_t>(round_up(end, dynamic_alignment));
  const uint32_t address = shared_address(arrays.size(), program_.dynamic_shared_offset);
  for (const ptx::Variable* variable : variables) {
    if (!variable->external) continue;
    shared_addresses_[variable] = address;
    if (arrays.back().dynamic) continue;
    arrays.push_back({{ArrayName::Kind::Shared, readable_name(variable->name)},
                      {program_.dynamic_shared_offset, 0},
                      true});
  }
}

Reg Linker::new_reg(bool wide, bool temporary) {
  regs_.push_back({wide, temporary});
  return static_cast<Reg>(regs_.size() - 1);
}

Reg Linker::constant(uint64_t value, bool wide) {
  if (!wide) value = static_cast<uint32_t>(value);
  const auto [entry, added] = constants_.try_emplace({value, wide});
  if (added) regs_[entry->second = new_reg(wide, false)].value = value;
  return entry->second;
}

Reg Linker::special(Special which) {
  const auto [entry, added] = specials_.try_emplace(which);
  if (added) regs_[entry->second = new_reg(/*wide=*/false, /*temporary=*/false)].special = which;
  return entry->second;
}

int Linker::routine(const LoadedModule& home, const std::string& name) const {
  const LoadedModule* module = library_.definer(home, name);
  for (size_t i = 0; i < functions_.size(); ++i) {
    if (functions_[i].first == module && functions_[i].second->name == name)
      return static_cast<int>(i);
  }
  return -1;
}

std::optional<Linker::Symbol> Linker::symbol(const LoadedModule& home,
                                             const std::string& name) const {
  const LoadedModule* module = library_.definer(home, name);
  if (module == nullptr) return std::nullopt;
  const auto variable = module->variables.find(name);
  if (variable != module->variables.end() && variable->second->space == "shared") {
    // One whose name looks like a register's was never laid out.
    if (shared_addresses_.count(variable->second) == 0) return std::nullopt;
    return Symbol{shared_address_of(*variable->second), Space::Shared};
  }
  const auto address = module->addresses.find(name);
  if (address == module->addresses.end()) return std::nullopt;
  return Symbol{address->second, Space::Global};
}

Site Linker::site(const LoadedModule& module, int place) {
  for (; place >= 0; place = module.syntax.places[place].inlined_at) {
    const ptx::Place& here = module.syntax.places[place];
    const auto [file, added] = user_files_.try_emplace({&module, here.file});
    if (added && module.syntax.files.count(here.file) > 0) {
      std::error_code ignored;
      const std::string path = fs::weakly_canonical(module.syntax.files.at(here.file), ignored);
      if (is_user_file(path)) file->second = path;
    }
    if (file->second.empty() || here.line == 0) continue;
    const auto [site, is_new] =
        sites_.try_emplace({file->second, here.line}, program_.sites.size());
    if (is_new) program_.sites.push_back({file->second, here.line});
    return site->second;
  }
  return 0;
}

}  // namespace warplab::sim
