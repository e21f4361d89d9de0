#include "judge/cases/dataset.hpp"

#include <algorithm>
#include <cstring>

#include "model/protocol/runner_protocol.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace warplab {
namespace {

constexpr int kCacheLine = 128;
constexpr size_t kWorthThreads = 1 << 20;

template <class Work>
auto with_type(Element element, Work work) {
  switch (element) {
    case Element::U8:
      return work(uint8_t{});
    case Element::I32:
      return work(int32_t{});
    case Element::F32:
      return work(float{});
    default:
      return work(double{});
  }
}

void fill_row(const Buffer& buffer, int index, uint8_t* row, Random random) {
  with_type(buffer.element, [&](auto value) {
    for (int x = 0; x < buffer.shape.width; ++x) {
      for (int channel = 0; channel < buffer.channels; ++channel) {
        value = static_cast<decltype(value)>(buffer.fill({x, index, channel}, random));
        std::memcpy(row, &value, sizeof value);
        row += sizeof value;
      }
    }
  });
}

void validate(const Case& spec) {
  if (spec.buffers.empty() || spec.output().role != Role::Output ||
      spec.buffers.size() > protocol::kMaxBuffers ||
      spec.settings.bytes().size() > protocol::kMaxSettings) {
    throw Error(
        "the lab's case \"{}\" must have at most {} buffers, the output last, and at most {} bytes "
        "of settings",
        spec.name, protocol::kMaxBuffers, protocol::kMaxSettings);
  }
}

}  // namespace

double load_element(Element element, const uint8_t* row, int index) {
  return with_type(element, [&](auto value) {
    std::memcpy(&value, row + index * sizeof value, sizeof value);
    return static_cast<double>(value);
  });
}

Dataset::Dataset(Case spec, Random random, Layout layout)
    : spec_(std::move(spec)), layout_(layout) {
  validate(spec_);
  const bool ragged = layout == Layout::Ragged;
  for (const Buffer& buffer : spec_.buffers) {
    const size_t unit = std::max(buffer.row_alignment, ragged ? 1 : kCacheLine);
    const size_t units =
        (buffer.row_bytes() + unit - 1) / unit + (ragged ? random.integer(0, 2) : 0);
    const bool spare =
        layout == Layout::Benchmark && buffer.role == Role::Input && !buffer.positional;
    const bool real = buffer.element == Element::F32 || buffer.element == Element::F64;
    Plane plane{units * unit, buffer.shape.rows() + (spare ? kSpareRows : 0),
                static_cast<uint8_t>(real ? 0xFF : random.integer(0xA1, 0xEE))};
    if (buffer.role == Role::Input) {
      const int made =
          sampled() && !buffer.positional ? std::min(plane.rows, kSpareRows) : plane.rows;
      plane.bytes.assign(plane.pitch * made, plane.poison);
      const Random stream(random.next());
      const auto fill = [&](size_t row) {
        fill_row(buffer, static_cast<int>(row), &plane.bytes[row * plane.pitch], stream.fork(row));
      };
      parallel_for(made, fill, plane.bytes.size() > kWorthThreads ? core_count() : 1);
    }
    planes_.push_back(std::move(plane));
  }
}

size_t Dataset::offset(int buffer, int shift) const {
  return planes_[buffer].rows > spec_.buffers[buffer].shape.rows() ? shift * pitch(buffer) : 0;
}

Inputs Dataset::inputs(int shift) const {
  Inputs inputs{spec_};
  for (int i = 0; i < buffer_count(); ++i) {
    inputs.buffers.push_back({bytes(i).data() + offset(i, shift), pitch(i)});
  }
  return inputs;
}

}  // namespace warplab
