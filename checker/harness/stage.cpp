#include "harness/stage.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab {
namespace {

Finding stray_write(const Buffer& buffer, ptrdiff_t offset, ptrdiff_t pitch, ptrdiff_t size) {
  std::string where;
  const ptrdiff_t x = offset % pitch / (ptrdiff_t{size_of(buffer.element)} * buffer.channels);
  if (offset < 0) {
    where = fmt::format("{} bytes before the start of `{}`", -offset, buffer.name);
  } else if (offset >= size) {
    where = fmt::format("past the last row of `{}`", buffer.name);
  } else if (x >= buffer.shape.width) {
    where = fmt::format("the padding of `{}`, at x = {} in row {}, which is {} wide", buffer.name,
                        x, offset / pitch, buffer.shape.width);
  } else {
    return {"out-of-bounds", "", 0,
            fmt::format("the input `{}` was changed at x = {} in row {}. Inputs are read-only",
                        buffer.name, x, offset / pitch)};
  }
  return {"out-of-bounds", "", 0,
          fmt::format("a store hit {}. Threads outside the output must not store", where)};
}

}  // namespace

Stage::Stage(Child& child, const Dataset& data) : child_(child), data_(data) {
  for (int i = 0; i < data.buffer_count(); ++i) {
    const size_t size = data.size(i) + 2 * guard(i);
    const uint64_t start = child.allocate(size);
    if (!data.sampled()) child.fill(start, size, data.poison(i));
    addresses_.push_back(start + guard(i));
  }
  child.prepare(call(0));
  for (int i = 0; i < data.buffer_count(); ++i) {
    if (data.bytes(i).empty()) continue;
    child.write(addresses_[i], data.bytes(i));
    if (data.bytes(i).size() < data.size(i))
      child.repeat(addresses_[i], data.size(i), data.bytes(i).size());
  }
}

// Room for a block's overhang, and a multiple of the 512 bytes that a texture must start on.
// The simulator needs none: it sees a stray access as it happens.
size_t Stage::guard(int buffer) const {
  return child_.simulated() ? 0 : 64 * data_.pitch(buffer) + 4096;
}

protocol::Call Stage::call(int shift) const {
  protocol::Call call{data_.buffer_count()};
  for (int i = 0; i < call.count; ++i) {
    const Buffer& buffer = data_.spec().buffers[i];
    call.buffers[i] = {addresses_[i] + data_.offset(i, shift),
                       buffer.shape.width,
                       buffer.shape.height,
                       buffer.shape.depth,
                       static_cast<int>(data_.pitch(i)),
                       buffer.row_bytes(),
                       buffer.role == Role::Input};
    buffer.name.copy(call.buffers[i].name, sizeof call.buffers[i].name - 1);
  }
  data_.spec().settings.bytes().copy(call.settings, sizeof call.settings);
  return call;
}

void Stage::poison() {
  for (int i = 0; i < data_.buffer_count(); ++i) {
    if (data_.bytes(i).empty()) child_.fill(addresses_[i], data_.size(i), data_.poison(i));
  }
}

void Stage::launch(int shift) {
  if (!data_.sampled()) poison();
  child_.launch(call(shift));
}

protocol::Timing Stage::time(int shift) {
  poison();
  return child_.time(call(shift));
}

OutputRows Stage::output(int first, int count) {
  const size_t pitch = data_.pitch(data_.buffer_count() - 1);
  return {first, count, child_.read(addresses_.back() + first * pitch, count * pitch)};
}

std::optional<Finding> Stage::last_store(Position at) {
  if (!child_.simulated()) return std::nullopt;
  const Buffer& buffer = data_.spec().output();
  const size_t within_row =
      static_cast<size_t>(at.x * buffer.channels + at.channel) * size_of(buffer.element);
  return child_.last_store(addresses_.back() + at.row * data_.pitch(data_.buffer_count() - 1) +
                           within_row);
}

std::optional<Finding> Stage::find_stray_write() {
  for (int i = 0; i < data_.buffer_count(); ++i) {
    const Buffer& buffer = data_.spec().buffers[i];
    const auto margin = static_cast<ptrdiff_t>(guard(i));
    const auto size = static_cast<ptrdiff_t>(data_.size(i));
    const auto pitch = static_cast<ptrdiff_t>(data_.pitch(i));
    const std::vector<uint8_t> found = child_.read(addresses_[i] - margin, size + 2 * margin);

    std::vector<uint8_t> allowed(found.size(), data_.poison(i));
    std::copy(data_.bytes(i).begin(), data_.bytes(i).end(), allowed.begin() + margin);
    for (ptrdiff_t row = margin; buffer.role != Role::Input && row < margin + size; row += pitch) {
      std::copy_n(found.begin() + row, buffer.row_bytes(), allowed.begin() + row);
    }
    if (found == allowed) continue;
    const auto changed = std::mismatch(found.begin(), found.end(), allowed.begin()).first;
    return stray_write(buffer, changed - found.begin() - margin, pitch, size);
  }
  return std::nullopt;
}

void Stage::release() {
  for (int i = 0; i < data_.buffer_count(); ++i) child_.release(addresses_[i] - guard(i));
}

}  // namespace warplab
