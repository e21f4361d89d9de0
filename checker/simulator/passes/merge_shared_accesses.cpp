#include <algorithm>
#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

constexpr unsigned kBitsThatMatter = 4;

// What is known of a value whatever the thread: its lowest `bits` bits.
struct LowBits {
  unsigned bits = 0;
  uint32_t value = 0;

  static LowBits of(unsigned bits, uint64_t value) {
    bits = std::min(bits, kBitsThatMatter);
    return {bits, static_cast<uint32_t>(value % (1U << bits))};
  }
  unsigned zeros() const { return __builtin_ctz(value | 1U << bits); }
};

LowBits sum(LowBits a, LowBits b) {
  return LowBits::of(std::min(a.bits, b.bits), a.value + b.value);
}

LowBits product(LowBits a, LowBits b) {
  return LowBits::of(std::min(a.bits + b.zeros(), b.bits + a.zeros()), uint64_t{a.value} * b.value);
}

LowBits either(LowBits a, LowBits b) {
  return LowBits::of(__builtin_ctz((a.value ^ b.value) | 1U << std::min(a.bits, b.bits)), a.value);
}

class Alignments {
 public:
  // Starts from the hope that all is known, and gives up bits until every write agrees.
  Alignments(const std::vector<Op>& ops, const std::vector<VirtualReg>& regs) : regs_(regs) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Op& op : ops) {
        const LowBits result = result_of(op);
        for (int k = 0; k < op.outs; ++k) {
          const auto [entry, added] = known_.try_emplace(op.out[k], result);
          const LowBits merged = either(entry->second, result);
          changed |= added || merged.bits != entry->second.bits;
          entry->second = merged;
        }
      }
    }
  }

  LowBits of(Reg reg) const {
    if (const std::optional<uint64_t>& value = regs_[reg].value)
      return LowBits::of(kBitsThatMatter, *value);
    const auto found = known_.find(reg);
    return found != known_.end() ? found->second : LowBits{};
  }

 private:
  LowBits result_of(const Op& op) const {
    const LowBits a = op.ins > 0 ? of(op.in[0]) : LowBits{};
    const LowBits b = op.ins > 1 ? of(op.in[1]) : LowBits{};
    switch (op.form) {
      case Form::Copy:
        return a;
      case Form::Add:
        return sum(a, b);
      case Form::Subtract:
        return sum(a, {b.bits, 0 - b.value});
      case Form::Multiply:
        return product(a, b);
      case Form::MultiplyAdd:
        return sum(product(a, b), of(op.in[2]));
      case Form::ShiftLeft: {
        const auto count = static_cast<unsigned>(
            std::min<uint64_t>(regs_[op.in[1]].value.value_or(0), kBitsThatMatter));
        return regs_[op.in[1]].value ? LowBits::of(a.bits + count, a.value << count)
                                     : LowBits{a.zeros(), 0};
      }
      case Form::And:
        return LowBits::of(std::max({std::min(a.bits, b.bits), a.zeros(), b.zeros()}),
                           a.value & b.value);
      case Form::Or:
        return LowBits::of(std::min(a.bits, b.bits), a.value | b.value);
      default:
        return {};
    }
  }

  const std::vector<VirtualReg>& regs_;
  std::unordered_map<Reg, LowBits> known_;
};

// Accesses of one kind and size through one register, by offset, with nothing in between that
// forbids moving them together.
using Run = std::map<int64_t, Op*>;

// A second load of the same bytes is not made at all.
void join(Run& run, Op& op) {
  const auto [earlier, added] = run.emplace(op.offset, &op);
  if (added || op.form != Form::Load || earlier->second->size != op.size) return;
  op.merged = true;
  op.weight = 0;
}

// A load may take in one word that nobody wants. A store must be whole. Neither has over four
// parts.
void merge(Run& run, LowBits base) {
  for (const int width : {16, 8, 4}) {
    if (1 << base.bits < width) continue;
    std::map<int64_t, std::vector<Op*>> groups;
    for (const auto& [offset, op] : run) {
      if (op->size >= (op->form == Form::Load ? 4 : 2) && !op->merged && op->merged_size == 0 &&
          op->size < width && 4 * op->size >= width)
        groups[(offset + base.value) & -width].push_back(op);
    }
    for (const auto& [start, group] : groups) {
      int bytes = 0;
      for (const Op* op : group) bytes += op->size;
      const bool loads = group[0]->form == Form::Load;
      if (bytes < (loads && width == 16 ? 12 : width)) continue;
      Op& first = **std::min_element(group.begin(), group.end());
      for (Op* op : group) {
        op->merged = op != &first;
        if (op->merged) op->weight = 0;
      }
      first.merged_size = static_cast<uint8_t>(width);
      first.merged_back = static_cast<uint8_t>(first.offset + base.value - start);
    }
  }
}

}  // namespace

void merge_shared_accesses(std::vector<Op>& ops, const std::vector<VirtualReg>& regs) {
  const auto is_shared = [](const Op& op) { return op.space == Space::Shared; };
  if (std::none_of(ops.begin(), ops.end(), is_shared)) return;
  const Alignments alignments(ops, regs);
  std::map<std::pair<Reg, Form>, Run> runs;
  const auto close = [&](auto ends) {
    for (auto run = runs.begin(); run != runs.end();) {
      const bool over = ends(run->first.first, run->first.second);
      if (over) merge(run->second, alignments.of(run->first.first));
      run = over ? runs.erase(run) : std::next(run);
    }
  };
  for (const BasicBlock& block : find_blocks(ops)) {
    for (uint32_t i = block.begin; i < block.end; ++i) {
      Op& op = ops[i];
      const bool access = op.unit == Unit::Memory &&
                          (is_shared(op) || op.space == Space::Generic) && op.form != Form::Shuffle;
      const bool plain = is_shared(op) && !op.in_fragment &&
                         (op.form == Form::Load || op.form == Form::Store) && op.guard == kNoReg &&
                         !op.is_volatile && !op.strong;
      close([&](Reg base, Form form) {
        if (op.flow == Flow::Barrier || op.flow == Flow::Call ||
            (access && (!plain || form != op.form)))
          return true;
        return std::count(op.out.begin(), op.out.begin() + op.outs, base) > 0;
      });
      if (plain) join(runs[{op.in[0], op.form}], op);
    }
    close([](Reg /*base*/, Form /*form*/) { return true; });
  }
}

}  // namespace warplab::sim
