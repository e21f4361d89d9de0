#include "simulator/ptx/separate_locals.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "support/text.hpp"

namespace warplab::ptx {
namespace {

constexpr uint64_t kGap = 128;  // a multiple of every usual alignment

bool is_frame(const Operand& operand) { return operand.name == "%SP" || operand.name == "%SPL"; }

struct Uses {
  std::set<uint64_t> starts{0};
  std::vector<uint64_t*> offsets;
};

// None if the frame is used in a way that we cannot follow.
std::optional<Uses> uses_of_frame(Function& function) {
  Uses uses;
  for (Instruction& instruction : function.instructions) {
    std::vector<Operand>& operands = instruction.operands;
    if (operands.empty() || is_frame(operands[0])) continue;  // which sets it up
    if (instruction.opcode == "add.u64" && operands.size() == 3 && is_frame(operands[1]) &&
        operands[2].kind == Operand::Kind::Integer) {
      // What may be reached is kept by the word.
      if (operands[2].value % 4 == 0) uses.starts.insert(operands[2].value);
      uses.offsets.push_back(&operands[2].value);
      continue;
    }
    for (Operand& operand : operands) {
      if (is_frame(operand)) return std::nullopt;
      for (Operand& part : operand.parts) {
        if (is_frame(part)) uses.offsets.push_back(&part.value);
      }
    }
  }
  return uses;
}

}  // namespace

void separate_locals(Function& function) {
  const auto depot = std::find_if(
      function.variables.begin(), function.variables.end(),
      [](const Variable& variable) { return starts_with(variable.name, "__local_depot"); });
  if (depot == function.variables.end() || depot->alignment > kGap) return;
  const std::optional<Uses> uses = uses_of_frame(function);
  if (!uses || *uses->starts.rbegin() >= depot->size) return;

  const std::vector<uint64_t> starts(uses->starts.begin(), uses->starts.end());
  for (uint64_t* offset : uses->offsets) {
    const auto piece = std::upper_bound(starts.begin(), starts.end(), *offset) - starts.begin() - 1;
    if (*offset < depot->size) *offset += kGap * piece;
  }
  for (size_t i = 0; i < starts.size(); ++i) {
    const uint64_t end = i + 1 < starts.size() ? starts[i + 1] : depot->size;
    depot->pieces.emplace_back(starts[i] + kGap * i, end - starts[i]);
  }
  depot->size += kGap * (starts.size() - 1);
}

}  // namespace warplab::ptx
