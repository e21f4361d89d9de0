#include "judge/cases/dataset.hpp"

#include <algorithm>

#include "model/protocol/runner_protocol.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

constexpr int kCacheLine = 128;
constexpr size_t kWorthThreads = 1 << 20;

void fill_row(const Buffer& buffer, int index, uint8_t* row, Random random) {
  for (int x = 0; x < buffer.shape.width; ++x) {
    for (int channel = 0; channel < buffer.channels; ++channel)
      store_element(buffer.element, row, x * buffer.channels + channel,
                    buffer.fill({x, index, channel}, random));
  }
}

size_t pitch_of(const Buffer& buffer, Dataset::Layout layout, Random& random) {
  if ((buffer.is_array || buffer.row_alignment == 0) && buffer.row_bytes() > 0)
    return buffer.row_bytes();
  const bool ragged = layout == Dataset::Layout::Ragged;
  const size_t unit = std::max(buffer.row_alignment, ragged ? 1 : kCacheLine);
  return unit * ((std::max(buffer.row_bytes(), 1) + unit - 1) / unit +
                 (ragged ? random.integer(0, 2) : 0));
}

void validate(const Case& spec) {
  if (spec.buffers.empty() || spec.output().role != Role::Output ||
      spec.buffers.size() > protocol::kMaxBuffers ||
      spec.settings.bytes().size() > protocol::kMaxSettings) {
    throw Error(
        "the lab's case \"{}\" is not valid. A case can have at most {} buffers and {} bytes of "
        "settings, and its last buffer must be the output",
        spec.name, protocol::kMaxBuffers, protocol::kMaxSettings);
  }
}

}  // namespace

Dataset::Dataset(Case spec, Random random, Layout layout)
    : spec_(std::move(spec)), layout_(layout) {
  validate(spec_);

  for (const Buffer& buffer : spec_.buffers) {
    const size_t pitch = pitch_of(buffer, layout, random);
    const bool repeats =
        buffer.role == Role::Input && !buffer.positional && !buffer.known_to_prepare;
    const int rows =
        buffer.shape.rows() + (repeats && layout == Layout::Benchmark ? kSpareRows : 0);
    Plane& plane = planes_.emplace_back(
        Plane{pitch, rows,
              static_cast<uint8_t>(is_real(buffer.element) ? 0xFF : random.integer(0xA1, 0xEE))});
    if (buffer.role != Role::Input) continue;
    const int made = sampled() && repeats && !buffer.on_host ? std::min(rows, kSampledRows) : rows;
    plane.bytes.assign(plane.pitch * made, plane.poison);
    fill_plane(static_cast<int>(planes_.size()) - 1, Random(random.next()));
  }
}

void Dataset::fill_plane(int buffer, Random random) {
  Plane& plane = planes_[buffer];
  const auto fill = [&](size_t row) {
    fill_row(spec_.buffers[buffer], static_cast<int>(row), &plane.bytes[row * plane.pitch],
             random.fork(row));
  };
  parallel_for(plane.bytes.size() / plane.pitch, fill,
               plane.bytes.size() > kWorthThreads ? core_count() : 1);
}

Dataset Dataset::with_new_inputs(Random random) const {
  Dataset other = *this;
  for (int i = 0; i < buffer_count(); ++i) {
    if (!spec_.buffers[i].known_to_prepare) other.fill_plane(i, random.fork(i));
  }
  return other;
}

size_t Dataset::offset(int buffer, int shift) const {
  return planes_[buffer].rows > spec_.buffers[buffer].shape.rows() ? shift * pitch(buffer) : 0;
}

Inputs Dataset::inputs(int shift) const {
  Inputs inputs{spec_};
  for (int i = 0; i < buffer_count(); ++i) {
    const auto rows_made = static_cast<int>(bytes(i).size() / pitch(i));
    inputs.buffers.push_back(
        {bytes(i).data() + offset(i, shift), pitch(i), std::max(rows_made, 1)});
  }
  return inputs;
}

}  // namespace warplab
