// One case's buffers, allocated and filled on a runner's device, and ready to be run.
#pragma once

#include <optional>

#include "judge/cases/comparison.hpp"
#include "judge/execution/runner.hpp"

namespace warplab {

class DeviceCase {
 public:
  // Allocates, calls the student's `prepare`, and only then fills in the inputs.
  DeviceCase(Runner& runner, const Dataset& data);

  // Fills the inputs with another dataset's values, without calling `prepare` again. That dataset
  // must come from with_new_inputs, and must outlive its use here.
  enum class Buffers : uint8_t { Same, Moved };
  void change_inputs(const Dataset& data, Buffers buffers);

  // Both poison the output and the scratch memory first.
  void launch(int shift = 0);
  protocol::Timing time(int shift);

  OutputRows output(int first, int count);
  OutputRows whole_output() { return output(0, data_->spec().output().shape.rows()); }

  // The line that wrote that value of the output, if the device can tell.
  std::optional<SourceLine> last_store(Position at);

  // A write to an input, to padding or to the zones before and after a buffer.
  std::optional<Finding> find_stray_write();

  // Not left to the destructor, since it talks to a runner that may have died.
  void release();

  Runner& runner() { return runner_; }
  const Dataset& data() const { return *data_; }
  uint64_t address(int buffer) const { return addresses_[buffer].value; }

 private:
  size_t guard(int buffer) const;
  protocol::Call call(int shift) const;
  Address allocate(int buffer);
  void upload(int buffer);
  void poison();

  Runner& runner_;
  const Dataset* data_;
  std::vector<Address> allocations_;
  std::vector<Address> addresses_;  // of each buffer's first byte, past its guard
};

}  // namespace warplab
