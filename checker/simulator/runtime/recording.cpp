#include "simulator/runtime/recording.hpp"

#include <sys/uio.h>

#include "model/protocol/simulator_environment.hpp"
#include "simulator/runtime/context.hpp"
#include "support/text.hpp"

namespace warplab::sim {

Recorder::Recorder()
    : file_(static_cast<int>(std::strtol(environment(kRecordingVariable).c_str(), nullptr, 10))) {}

void Recorder::add(Operation operation, std::string_view following) const {
  if (!is_on()) return;
  operation.following_bytes = following.size();
  const std::array<iovec, 2> parts{
      {{&operation, sizeof operation}, {const_cast<char*>(following.data()), following.size()}}};
  if (writev(file_, parts.data(), parts.size()) !=
      static_cast<ssize_t>(sizeof operation + following.size()))
    stop_unsupported(Feature::Kind::Replay);
}

void Recorder::allocation(const Region& region) const {
  if (!is_on()) return;
  add({Operation::Kind::Allocate, region.base, region.size, static_cast<uint64_t>(region.kind)},
      region.array_name().name);
}

void Recorder::launch(const std::string& kernel, const LaunchShape& shape,
                      const std::vector<uint8_t>& parameters) const {
  if (!is_on()) return;
  std::string following(bytes_of(&shape));
  following.append(bytes_of(parameters.data(), parameters.size())).append(kernel);
  add({Operation::Kind::Launch, 0, parameters.size()}, following);
}

}  // namespace warplab::sim
