// A dataset set out on a child's device, ready to be run.
#pragma once

#include <optional>

#include "harness/child.hpp"
#include "harness/comparison.hpp"

namespace warplab {

class Stage {
 public:
  // Allocates, calls the student's `prepare`, and only then fills in the inputs.
  Stage(Child& child, const Dataset& data);

  // Both poison the output and the scratch memory first.
  void launch(int shift = 0);
  protocol::Timing time(int shift);

  OutputRows output(int first, int count);
  OutputRows whole_output() { return output(0, data_.spec().output().shape.rows()); }

  // The line that wrote that value of the output, if the device can tell.
  std::optional<Finding> last_store(Position at);

  // A write to an input, to padding or to the zones before and after a buffer.
  std::optional<Finding> find_stray_write();

  // Not left to the destructor, since it talks to a child that may have died.
  void release();

  Child& child() { return child_; }
  const Dataset& data() const { return data_; }

 private:
  size_t guard(int buffer) const;
  protocol::Call call(int shift) const;
  void poison();

  Child& child_;
  const Dataset& data_;
  std::vector<uint64_t> addresses_;  // of each buffer's first byte, past its guard
};

}  // namespace warplab
