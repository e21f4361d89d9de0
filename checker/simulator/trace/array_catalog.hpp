// The arrays that a trace mentions, the types of their elements, and values that point into them.
//
// Memory from cudaMalloc has no type. It takes that of the first pointer that is seen to point to
// it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/trace/trace.hpp"
#include "simulator/machine/block.hpp"
#include "simulator/trace/traced_build.hpp"

namespace warplab::sim {

class ArrayCatalog {
 public:
  ArrayCatalog(Trace& trace, const TracedBuild& build, const Program& program)
      : arrays_(trace.arrays), build_(build), program_(program) {}

  // An index into Trace::arrays. A null region stands for an address that is near no array.
  int index_of(const Region* region);
  int index_of_texture(const Region& region, const Device& device);
  const TraceArray& operator[](int array) const { return arrays_[array]; }

  // From the first call on, the type no longer changes. If it is still unknown then, elements have
  // that size and no fields.
  const TypeLayout& element_of(int array, int size_if_unknown);

  // An array with no name on the host takes that of a variable that points to its start.
  void offer_name(const TraceValue& value, const std::string& variable);

  // `bits` may have more than the field's own.
  TraceValue value_of(const TypeField& field, uint64_t bits, Block& block);

 private:
  struct Element {
    TypeLayout layout;
    bool is_settled = false;
  };

  void set_element(int array, TypeLayout layout);
  TracePointer pointer_to(uint64_t address, const TypeField& field, Block& block);

  std::vector<TraceArray>& arrays_;
  const TracedBuild& build_;
  const Program& program_;
  std::map<uint64_t, int> by_address_;
  std::vector<Element> elements_;
};

}  // namespace warplab::sim
