#include "simulator/trace/markers.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "simulator/instructions/families.hpp"
#include "simulator/machine/block.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

constexpr const char* kMarkerOpcode = "warplab_marker";

bool is_plain_jump(const ptx::Instruction& instruction) {
  return instruction.guard.empty() &&
         (starts_with(instruction.opcode, "bra") || instruction.opcode == "ret");
}

// After these, other lanes or another function may have run.
bool leaves_the_line(const ptx::Instruction& instruction) {
  return starts_with(instruction.opcode, "br") || starts_with(instruction.opcode, "bar") ||
         starts_with(instruction.opcode, "call");
}

std::vector<std::string> registers_written_by(const ptx::Instruction& instruction) {
  if (instruction.operands.empty()) return {};
  const ptx::Operand& target = instruction.operands[0];
  if (target.kind == ptx::Operand::Kind::Address) return {};
  std::vector<std::string> names{target.name};
  for (const ptx::Operand& part : target.parts) names.push_back(part.name);
  return names;
}

class MarkerWriter {
 public:
  MarkerWriter(ptx::Function& function, const FunctionVariables& variables,
               const ptx::Module& module, const UserFiles& files, DebugTables& tables)
      : function_(function),
        variables_(variables),
        module_(module),
        files_(files),
        tables_(tables) {
    for (const VariableHome& home : variables.homes) {
      if (home.is_listed()) homes_by_start_.emplace(home.range.begin, &home);
      if (is_in_a_register(home)) homes_by_register_.emplace(home.location.name, &home);
    }
    for (const auto& [scope, range] : variables.scopes)
      scopes_by_start_.emplace(range.begin, scope);
  }

  void rewrite() {
    std::set<size_t> labelled;
    for (const ptx::Label& label : function_.labels) labelled.insert(label.instruction);
    find_loop_increments();
    for (const ptx::Instruction& instruction : function_.instructions) {
      for (const std::string& name : registers_written_by(instruction)) {
        if (!name.empty()) writes_.insert(name);
      }
    }
    std::vector<size_t> new_positions;
    for (size_t i = 0; i < function_.instructions.size(); ++i) {
      new_positions.push_back(written_.size());
      if (labelled.count(i) > 0) needs_line_marker_ = true;
      write_with_markers(i);
    }
    new_positions.push_back(written_.size());
    for (ptx::Label& label : function_.labels) label.instruction = new_positions[label.instruction];
    function_.instructions = std::move(written_);
  }

 private:
  static bool is_in_a_register(const VariableHome& home) {
    using Kind = dwarf::Location::Kind;
    return home.location.kind == Kind::Register || home.location.kind == Kind::AtRegister;
  }

  template <class Map, class Work>
  static void for_each_at(const Map& map, const typename Map::key_type& key, Work work) {
    const auto [first, last] = map.equal_range(key);
    for (auto entry = first; entry != last; ++entry) work(entry->second);
  }

  // The increment is the block that ends with the jump back, if that is on the header's line.
  void find_loop_increments() {
    const std::vector<ptx::Instruction>& all = function_.instructions;
    std::map<std::string, size_t> targets;
    std::set<size_t> block_starts{0};
    for (const ptx::Label& label : function_.labels) {
      targets[label.name] = label.instruction;
      if (starts_with(label.name, "$L__BB")) block_starts.insert(label.instruction);
    }
    for (size_t i = 0; i < all.size(); ++i) {
      if (!is_plain_jump(all[i]) || all[i].operands.empty() || all[i].place < 0) continue;
      const auto header = targets.find(all[i].operands[0].name);
      if (header != targets.end() && header->second <= i &&
          is_same_line(all[i].place, all[header->second].place))
        loop_increments_.insert(*std::prev(block_starts.upper_bound(i)));
    }
  }

  void write_with_markers(size_t i) {
    current_ = function_.instructions[i];
    const std::string* line = user_line_of(current_, module_, files_);
    const bool starts_line = line != nullptr && !is_same_line(current_.place, user_place_);
    if (line != nullptr) user_place_ = current_.place;
    // An inlined function of a library counts as part of the user's line that calls it.
    current_.place = user_place_;
    if (starts_line || line == nullptr) needs_line_marker_ = true;

    for_each_at(homes_by_start_, i, [&](const VariableHome* home) { mark_variable(*home); });
    if (needs_line_marker_ && line != nullptr && is_a_step(*line, starts_line)) {
      mark({Marker::Kind::Line, variables_.scope_at(i), 0, loop_increments_.count(i) > 0});
      needs_line_marker_ = false;
    }
    for_each_at(scopes_by_start_, i, [&](int scope) { mark_scope(scope, i); });

    written_.push_back(current_);
    needs_line_marker_ |= leaves_the_line(current_);
    for (const std::string& name : registers_written_by(current_)) {
      for_each_at(homes_by_register_, name, [&](const VariableHome* home) {
        if (!home->range.holds(i)) return;
        mark_variable(*home);
        written_.back().guard = current_.guard;
        written_.back().guard_negated = current_.guard_negated;
      });
    }
  }

  bool is_same_line(int place, int other) const {
    return other >= 0 && module_.places[place].line == module_.places[other].line &&
           module_.places[place].file == module_.places[other].file;
  }

  // Where branches meet, the compiler copies each value from a register that they all write. Those
  // copies carry the line of whatever code is above them, which some of the lanes never ran.
  bool is_the_compilers_copy() const {
    const std::string& opcode = current_.opcode;
    if (starts_with(opcode, "st.param")) return true;
    if (!starts_with(opcode, "mov") && !starts_with(opcode, "cvt.")) return false;
    const auto is_written_by_several = [&](const ptx::Operand& operand) {
      return writes_.count(operand.name) > 1;
    };
    const std::vector<ptx::Operand>& operands = current_.operands;
    return operands.empty() || homes_by_register_.count(operands[0].name) == 0 ||
           std::any_of(operands.begin(), operands.end(), is_written_by_several);
  }

  // Most jumps only join up the compiler's blocks, and would make steps at closing braces. Those
  // that count are the user's own, and the jump into an inlined function.
  bool is_a_step(const std::string& line, bool starts_line) const {
    if (!is_plain_jump(current_)) return starts_line || !is_the_compilers_copy();
    if (!current_.operands.empty() && starts_with(current_.operands[0].name, "$L__tmp"))
      return true;
    const auto is_on_line = [&](const char* keyword) { return contains(line, keyword); };
    const auto keywords = {"return", "break", "continue", "goto"};
    return starts_line && std::any_of(keywords.begin(), keywords.end(), is_on_line);
  }

  void mark_scope(int scope, size_t i) {
    if (tables_.scopes[scope].variables.empty()) return;
    mark({Marker::Kind::EnterScope, scope});
    for (const VariableHome& home : variables_.homes) {
      if (home.scope != scope || !home.range.holds(i)) continue;
      // An inlined function's arguments are worked out before its scope begins.
      const bool is_argument =
          tables_.variables[home.variable].line == 0 && tables_.scopes[scope].parent >= 0;
      if (home.is_listed() || is_argument || !is_in_a_register(home)) mark_variable(home);
    }
  }

  // Where separate_locals has moved a byte of the function's local variables to.
  uint64_t moved_offset(const std::string& symbol, uint64_t offset) const {
    for (const ptx::Variable& variable : function_.variables) {
      if (variable.name != symbol) continue;
      for (const auto& [start, size] : variable.pieces) {
        if (offset < size) return start + offset;
        offset -= size;
      }
    }
    return offset;
  }

  void mark_variable(const VariableHome& home) {
    using Kind = dwarf::Location::Kind;
    const dwarf::Location& at = home.location;
    const ptx::Operand name{ptx::Operand::Kind::Name, at.name};
    switch (at.kind) {
      case Kind::Register:
        return mark({Marker::Kind::Value, home.variable}, name);
      case Kind::Constant:
        return mark({Marker::Kind::Value, home.variable},
                    ptx::Operand{ptx::Operand::Kind::Integer, "", at.number});
      case Kind::AtRegister:
      case Kind::AtSymbol:
        return mark({Marker::Kind::Address, home.variable, moved_offset(at.name, at.number)}, name);
      case Kind::Unknown:
        return mark({Marker::Kind::Unknown, home.variable});
    }
  }

  void mark(const Marker& marker, const std::optional<ptx::Operand>& input = {}) {
    ptx::Instruction& instruction = written_.emplace_back(ptx::Instruction{kMarkerOpcode});
    instruction.operands.push_back({ptx::Operand::Kind::Integer, "", tables_.markers.size()});
    if (input) instruction.operands.push_back(*input);
    instruction.scope = current_.scope;
    instruction.place = current_.place;
    tables_.markers.push_back(marker);
  }

  ptx::Function& function_;
  const FunctionVariables& variables_;
  const ptx::Module& module_;
  const UserFiles& files_;
  DebugTables& tables_;
  std::multimap<size_t, const VariableHome*> homes_by_start_;
  std::multimap<std::string, const VariableHome*> homes_by_register_;
  std::multimap<size_t, int> scopes_by_start_;
  std::set<size_t> loop_increments_;
  std::multiset<std::string> writes_;  // a register's name, once for each instruction that sets it

  std::vector<ptx::Instruction> written_;
  ptx::Instruction current_;
  int user_place_ = -1;
  bool needs_line_marker_ = true;
};

void run_marker(Warp& warp, const Op& op) { warp.block().notify(&Observer::on_marker, warp, op); }

}  // namespace

void add_markers(ptx::Function& function, const FunctionVariables& variables,
                 const ptx::Module& module, const UserFiles& files, DebugTables& tables) {
  MarkerWriter(function, variables, module, files, tables).rewrite();
}

void decode_with_markers(Decoder& decoder) {
  if (decoder.name() != kMarkerOpcode) return decode_instruction(decoder);
  std::vector<Reg> inputs;
  if (decoder.operand_count() > 1) {
    // The debug information can name a register that the function does not have, or a vector.
    const std::string& name = decoder.operand(1).name;
    if (starts_with(name, "%") && !decoder.is_register(name)) return;
    inputs.push_back(decoder.in(1, kU64));
  }
  decoder.emit(run_marker, {}, inputs, Unit::None, Spread::Own).mode = decoder.operand(0).value;
}

}  // namespace warplab::sim
