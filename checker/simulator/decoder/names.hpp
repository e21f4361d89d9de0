// The names that one function declares, and the layout of its frame.
#pragma once

#include <map>
#include <set>

#include "simulator/decoder/linker.hpp"

namespace warplab::sim {

class Names {
 public:
  // Fills in the routine's parameters, results and frame.
  Names(Linker& linker, const ptx::Function& function, Routine& routine);

  // A variable in memory. Its offset is in the frame or, for a kernel's parameter, in the
  // parameter block.
  struct Stored {
    const ptx::Variable* variable;
    Span span;
    bool in_frame;
  };

  // Each looks from `scope` outwards.
  std::optional<Reg> reg(const std::string& name, int scope);
  const Stored* stored(const std::string& name, int scope) const;
  const ptx::Label* label(const std::string& name, int scope) const;

  bool is_predicate(Reg reg) const { return predicates_.count(reg) > 0; }

 private:
  using Key = std::pair<int, std::string>;

  template <class Map>
  const typename Map::mapped_type* find(const Map& map, const std::string& name, int scope) const;
  void lay_out_frame(Routine& routine);
  Span store(const ptx::Variable& variable, uint32_t& end, bool in_frame);

  Linker& linker_;
  const ptx::Function& function_;
  std::map<Key, const ptx::Variable*> declared_regs_;
  std::map<Key, Reg> regs_;
  std::set<Reg> predicates_;
  std::map<Key, Stored> stored_;
  std::map<Key, const ptx::Label*> labels_;
};

}  // namespace warplab::sim
