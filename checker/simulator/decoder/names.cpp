#include "simulator/decoder/names.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr uint32_t kGap = 64;  // around what a pointer may reach, so that an overrun is seen

}  // namespace

Names::Names(Linker& linker, const ptx::Function& function, Routine& routine)
    : linker_(linker), function_(function) {
  for (const ptx::Label& label : function.labels) labels_[{label.scope, label.name}] = &label;
  for (const ptx::Variable& variable : function.variables) {
    if (variable.space == "reg") declared_regs_[{variable.scope, variable.name}] = &variable;
    if (variable.space == "shared")
      stored_[{variable.scope, variable.name}] = {&variable, {}, false};
  }
  lay_out_frame(routine);
}

Span Names::store(const ptx::Variable& variable, uint32_t& end, bool in_frame) {
  const uint64_t alignment = std::max<uint64_t>(variable.alignment, in_frame ? 4 : 1);
  const Span span{static_cast<uint32_t>(round_up(end, alignment)),
                  static_cast<uint32_t>(variable.size)};
  end = span.offset + span.size;
  stored_[{variable.scope, variable.name}] = {&variable, span, in_frame};
  return span;
}

void Names::lay_out_frame(Routine& routine) {
  uint32_t end = 0;
  for (const ptx::Variable& parameter : function_.parameters) {
    uint32_t& block_end = function_.is_kernel ? linker_.program().parameter_size : end;
    routine.parameters.push_back(store(parameter, block_end, !function_.is_kernel));
  }
  for (const ptx::Variable& result : function_.results)
    routine.results.push_back(store(result, end, true));
  routine.addressable.push_back({0, end});

  // Each call has its arguments in a scope of its own, so they can all use the same place.
  std::map<int, uint32_t> scope_ends;
  uint32_t calls_end = end;
  for (const ptx::Variable& variable : function_.variables) {
    if (variable.space != "param") continue;
    uint32_t& scope_end = scope_ends.try_emplace(variable.scope, end).first->second;
    store(variable, scope_end, true);
    calls_end = std::max(calls_end, scope_end);
  }
  end = calls_end;
  for (const ptx::Variable& variable : function_.variables) {
    if (variable.space != "local") continue;
    end += kGap;
    const Span whole = store(variable, end, true);
    if (variable.pieces.empty()) routine.addressable.push_back(whole);
    for (const auto& [offset, size] : variable.pieces)
      routine.addressable.push_back(
          {static_cast<uint32_t>(whole.offset + offset), static_cast<uint32_t>(size)});
    end += kGap;
  }
  routine.frame_size = static_cast<uint32_t>(round_up(end, 32));
}

template <class Map>
const typename Map::mapped_type* Names::find(const Map& map, const std::string& name,
                                             int scope) const {
  for (; scope >= 0; scope = function_.scope_parents[scope]) {
    if (const auto found = map.find({scope, name}); found != map.end()) return &found->second;
  }
  return nullptr;
}

std::optional<Reg> Names::reg(const std::string& name, int scope) {
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (; scope >= 0; scope = function_.scope_parents[scope]) {
    if (const auto known = regs_.find({scope, name}); known != regs_.end()) return known->second;
    auto declared = declared_regs_.find({scope, name});
    if (declared == declared_regs_.end()) {
      declared = declared_regs_.find({scope, stem});
      if (declared == declared_regs_.end() || !declared->second->numbered) continue;
    }
    const ptx::Variable& variable = *declared->second;
    if (variable.type == "vector" || variable.size > 8) return std::nullopt;
    const Reg reg = linker_.new_reg(variable.size == 8, false);
    if (variable.type == "pred") predicates_.insert(reg);
    return regs_[{scope, name}] = reg;
  }
  return std::nullopt;
}

const Names::Stored* Names::stored(const std::string& name, int scope) const {
  return find(stored_, name, scope);
}

const ptx::Label* Names::label(const std::string& name, int scope) const {
  const ptx::Label* const* found = find(labels_, name, scope);
  return found != nullptr ? *found : nullptr;
}

}  // namespace warplab::sim
