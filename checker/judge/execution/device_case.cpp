#include "judge/execution/device_case.hpp"

#include <algorithm>

namespace warplab {
namespace {

Finding stray_write(const Buffer& buffer, ptrdiff_t offset, ptrdiff_t pitch, ptrdiff_t size) {
  using Where = finding::StrayWrite::Where;
  const ptrdiff_t x = offset % pitch / (ptrdiff_t{size_of(buffer.element)} * buffer.channels);
  Where where = x >= buffer.shape.width ? Where::Padding : Where::Input;
  if (offset < 0) where = Where::BeforeStart;
  if (offset >= size) where = Where::PastLastRow;
  return {FindingKind::OutOfBounds,
          finding::StrayWrite{where, buffer.name, offset, x, offset / pitch, buffer.shape.width}};
}

}  // namespace

DeviceCase::DeviceCase(Runner& runner, const Dataset& data) : runner_(runner), data_(&data) {
  const std::vector<Buffer>& buffers = data.spec().buffers;
  for (int i = 0; i < data.buffer_count(); ++i) {
    addresses_.push_back(allocate(i));
    if (buffers[i].known_to_prepare) upload(i);
  }
  runner.prepare(call(0));
  for (int i = 0; i < data.buffer_count(); ++i) {
    if (!buffers[i].known_to_prepare) upload(i);
  }
}

// Returns the address past the guard.
Address DeviceCase::allocate(int buffer) {
  const size_t size = data_->size(buffer) + 2 * guard(buffer);
  const Address start = runner_.allocate(size, data_->spec().buffers[buffer].on_host);
  allocations_.push_back(start);
  if (!data_->sampled()) runner_.fill(start, size, data_->poison(buffer));
  return start + guard(buffer);
}

void DeviceCase::upload(int buffer) {
  const std::vector<uint8_t>& bytes = data_->bytes(buffer);
  if (bytes.empty()) return;
  runner_.write(addresses_[buffer], bytes);
  if (bytes.size() < data_->size(buffer)) runner_.repeat(address(buffer), bytes.size());
}

// A moved input's old memory stays as it is, so code that has kept its address gets the old values.
void DeviceCase::change_inputs(const Dataset& data, Buffers buffers) {
  data_ = &data;
  for (int i = 0; i < data.buffer_count(); ++i) {
    const Buffer& buffer = data.spec().buffers[i];
    if (buffer.role != Role::Input || buffer.known_to_prepare) continue;
    // As in timed runs, a positional input stays where it is.
    if (buffers == Buffers::Moved && !buffer.positional) addresses_[i] = allocate(i);
    upload(i);
  }
}

// Room for a block's overhang, and a multiple of the 512 bytes that a texture must start on. The
// simulator's device memory needs none, since it sees a stray access as it happens.
size_t DeviceCase::guard(int buffer) const {
  constexpr size_t kLongestOverhang = 1 << 23;
  if (runner_.simulated() && !data_->spec().buffers[buffer].on_host) return 0;
  return std::min(64 * data_->pitch(buffer), kLongestOverhang) + 4096;
}

protocol::Call DeviceCase::call(int shift) const {
  protocol::Call call{data_->buffer_count()};
  for (int i = 0; i < call.count; ++i) {
    const Buffer& buffer = data_->spec().buffers[i];
    call.buffers[i] = {address(i) + data_->offset(i, shift),
                       buffer.shape.width,
                       buffer.shape.height,
                       buffer.shape.depth,
                       static_cast<int>(data_->pitch(i)),
                       buffer.row_bytes(),
                       buffer.role == Role::Input,
                       buffer.role == Role::Scratch,
                       buffer.on_host};
    buffer.name.copy(call.buffers[i].name, sizeof call.buffers[i].name - 1);
  }
  data_->spec().settings.bytes().copy(call.settings, sizeof call.settings);
  return call;
}

void DeviceCase::poison() {
  for (int i = 0; i < data_->buffer_count(); ++i) {
    if (data_->bytes(i).empty()) runner_.fill(addresses_[i], data_->size(i), data_->poison(i));
  }
}

void DeviceCase::launch(int shift) {
  if (!data_->sampled()) poison();
  runner_.launch(call(shift));
}

protocol::Timing DeviceCase::time(int shift) {
  poison();
  return runner_.time(call(shift));
}

OutputRows DeviceCase::output(int first, int count) {
  const size_t pitch = data_->pitch(data_->buffer_count() - 1);
  return {first, count, runner_.read(addresses_.back() + first * pitch, count * pitch)};
}

std::optional<SourceLine> DeviceCase::last_store(Position at) {
  if (!runner_.simulated() || data_->spec().output().on_host) return std::nullopt;
  const Buffer& buffer = data_->spec().output();
  const size_t within_row =
      static_cast<size_t>(at.x * buffer.channels + at.channel) * size_of(buffer.element);
  return runner_.last_store(addresses_.back().value +
                            at.row * data_->pitch(data_->buffer_count() - 1) + within_row);
}

std::optional<Finding> DeviceCase::find_stray_write() {
  for (int i = 0; i < data_->buffer_count(); ++i) {
    const Buffer& buffer = data_->spec().buffers[i];
    const auto margin = static_cast<ptrdiff_t>(guard(i));
    const auto size = static_cast<ptrdiff_t>(data_->size(i));
    const auto pitch = static_cast<ptrdiff_t>(data_->pitch(i));
    const std::vector<uint8_t> found = runner_.read(addresses_[i] - margin, size + 2 * margin);

    std::vector<uint8_t> allowed(found.size(), data_->poison(i));
    std::copy(data_->bytes(i).begin(), data_->bytes(i).end(), allowed.begin() + margin);
    for (ptrdiff_t row = margin; buffer.role != Role::Input && row < margin + size; row += pitch) {
      std::copy_n(found.begin() + row, buffer.row_bytes(), allowed.begin() + row);
    }
    if (found == allowed) continue;
    const auto changed = std::mismatch(found.begin(), found.end(), allowed.begin()).first;
    return stray_write(buffer, changed - found.begin() - margin, pitch, size);
  }
  return std::nullopt;
}

void DeviceCase::release() {
  for (const Address start : allocations_) runner_.release(start);
}

}  // namespace warplab
