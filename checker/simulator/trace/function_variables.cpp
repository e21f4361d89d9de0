#include "simulator/trace/function_variables.hpp"

#include <algorithm>
#include <regex>
#include <utility>

namespace warplab::sim {
namespace {

class VariableFinder {
 public:
  VariableFinder(const ptx::Function& function, const UserFiles& files, DebugTables& tables)
      : function_(function), files_(files), tables_(tables) {
    for (const ptx::Label& label : function.labels) labels_[label.name] = label.instruction;
  }

  void add_scope(const dwarf::Entry& entry, int parent) {
    using dwarf::Attribute;
    const bool is_function = entry.tag != dwarf::Tag::LexicalBlock;
    const auto scope = static_cast<int>(tables_.scopes.size());
    tables_.scopes.push_back(
        {parent, is_function,
         is_function ? entry.text(Attribute::Name) : tables_.scopes[parent].function});
    if (is_function && !is_the_users(entry)) tables_.scopes[scope].function.clear();
    found.scopes[scope] = range_of(entry.text(Attribute::LowPc), entry.text(Attribute::HighPc));
    for (const dwarf::Entry* child : entry.children) {
      const bool is_scope =
          child->tag == dwarf::Tag::LexicalBlock || child->tag == dwarf::Tag::InlinedCall;
      if (is_scope && child->find(Attribute::LowPc) != nullptr) add_scope(*child, scope);
      if (child->tag == dwarf::Tag::Variable || child->tag == dwarf::Tag::Parameter)
        add_variable(*child, scope);
    }
  }

  // nvcc leaves a bool out of the debug information if it is assigned only once, as in
  // `bool inside = x < width;`. Its value is the last predicate that this line turns into a byte.
  void add_missing_bools(const ptx::Module& module) {
    static const std::regex kDeclaration(R"(^\s*(?:const\s+)?bool\s+(\w+)\s*=[^;]*;?\s*(//.*)?$)");
    constexpr size_t kLongestDeclaration = 400;  // std::regex can run out of stack on a long line
    std::map<std::pair<int, int>, std::pair<std::string, size_t>> last;  // by scope and line
    for (size_t i = 0; i < function_.instructions.size(); ++i) {
      const ptx::Instruction& instruction = function_.instructions[i];
      if (!makes_a_bool(instruction)) continue;
      const std::string* line = user_line_of(instruction, module, files_);
      std::smatch match;
      if (line != nullptr && line->size() <= kLongestDeclaration && found.scope_at(i) >= 0 &&
          std::regex_match(*line, match, kDeclaration))
        last[{found.scope_at(i), module.places[instruction.place].line}] = {match[1], i};
    }
    for (const auto& [place, declaration] : last) {
      const auto& [name, instruction] = declaration;
      const auto [scope, line] = place;
      const auto is_known = [&name = name, line = line](const DebugVariable& variable) {
        return variable.name == name && variable.line == line;
      };
      if (std::any_of(variables_.begin(), variables_.end(), is_known)) continue;
      const dwarf::Location home{dwarf::Location::Kind::Register,
                                 function_.instructions[instruction].operands[0].name};
      add({name, line, {1, {{TypeField::Kind::Bool, 1}}}}, scope, {home});
    }
  }

  FunctionVariables found;

 private:
  static bool makes_a_bool(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    return instruction.opcode == "selp.u16" && operands.size() == 4 && operands[1].value == 1 &&
           operands[2].kind == ptx::Operand::Kind::Integer && operands[2].value == 0;
  }

  bool is_the_users(const dwarf::Entry& entry) const {
    return files_.count(static_cast<int>(entry.number(dwarf::Attribute::DeclarationFile))) > 0;
  }

  InstructionRange range_of(const std::string& begin, const std::string& end) const {
    if (begin.empty()) return {0, function_.instructions.size()};
    if (labels_.count(begin) == 0 || labels_.count(end) == 0) return {};
    return {labels_.at(begin), labels_.at(end)};
  }

  // Any other symbol is a shared or static variable, which the trace draws as an array.
  bool is_in_frame(const std::string& symbol) const {
    const auto is_it = [&](const ptx::Variable& variable) {
      return variable.name == symbol && variable.space != "shared";
    };
    return std::any_of(function_.variables.begin(), function_.variables.end(), is_it) ||
           std::any_of(function_.parameters.begin(), function_.parameters.end(), is_it);
  }

  void add_variable(const dwarf::Entry& entry, int scope) {
    using dwarf::Attribute;
    using Kind = dwarf::Location::Kind;
    const std::string name = entry.text(Attribute::Name);
    if (name.empty() || name.rfind("__", 0) == 0 || tables_.scopes[scope].function.empty()) return;
    std::vector<dwarf::Location> locations;
    if (const dwarf::Value* value = entry.find(Attribute::Location)) locations = value->locations;
    if (const dwarf::Value* value = entry.find(Attribute::ConstantValue))
      locations = {{Kind::Constant, "", value->number}};
    if (!locations.empty() && locations[0].kind == Kind::AtSymbol &&
        !is_in_frame(locations[0].name))
      return;
    const dwarf::Entry* referred = referred_type(entry.type());
    const bool is_parameter = entry.tag == dwarf::Tag::Parameter;
    add({name, is_parameter ? 0 : static_cast<int>(entry.number(Attribute::DeclarationLine)),
         layout_of(referred != nullptr ? referred : entry.type()), referred != nullptr},
        scope, locations);
  }

  void add(const DebugVariable& variable, int scope, const std::vector<dwarf::Location>& homes) {
    const auto index = static_cast<int>(tables_.variables.size());
    tables_.variables.push_back(variable);
    tables_.scopes[scope].variables.push_back(index);
    variables_.push_back(variable);
    for (const dwarf::Location& home : homes)
      found.homes.push_back({index, scope, home, range_of(home.begin, home.end)});
  }

  const ptx::Function& function_;
  const UserFiles& files_;
  DebugTables& tables_;
  std::map<std::string, size_t> labels_;
  std::vector<DebugVariable> variables_;  // of this function
};

}  // namespace

const std::string* user_line_of(const ptx::Instruction& instruction, const ptx::Module& module,
                                const UserFiles& files) {
  static const std::string kMissingLine;  // as after a #line directive
  if (instruction.place < 0 || instruction.place_is_a_guess) return nullptr;
  const ptx::Place& place = module.places[instruction.place];
  const auto file = files.find(place.file);
  if (file == files.end() || place.line <= 0) return nullptr;
  const auto number = static_cast<size_t>(place.line);
  return number <= file->second.size() ? &file->second[number - 1] : &kMissingLine;
}

int FunctionVariables::scope_at(size_t instruction) const {
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    if (scope->second.holds(instruction)) return scope->first;
  }
  return -1;
}

FunctionVariables find_variables(const dwarf::Entry& entry, const ptx::Function& function,
                                 const ptx::Module& module, const UserFiles& files,
                                 DebugTables& tables) {
  VariableFinder finder(function, files, tables);
  finder.add_scope(entry, -1);
  finder.add_missing_bools(module);
  return std::move(finder.found);
}

}  // namespace warplab::sim
