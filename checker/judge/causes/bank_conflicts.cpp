// Bank conflicts, and the padding that would remove them. A padding is advised only after it has
// been tried on the addresses of a real request.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "judge/causes/source_clues.hpp"
#include "judge/causes/what_if.hpp"
#include "model/gpu/banks.hpp"

namespace warplab {
namespace {

using Padding = cause::BankConflicts::Padding;

constexpr int kWidestAccess = 16;

BankRequest request_of(const WarpSample& sample) {
  return {sample.offsets, sample.lanes, sample.size, sample.kind == WarpSample::Kind::SharedLoad};
}

// Two lanes that are served together, and want different words of one bank.
std::optional<cause::BankConflicts::Example> clashing_lanes(const WarpSample& sample,
                                                            int block_width) {
  const int phase = lanes_per_phase(request_of(sample));
  const auto row_of = [&](int lane) { return (32 * sample.warp + lane) / block_width; };
  for (int second = 1; second < 32; ++second) {
    for (int first = second / phase * phase; first < second; ++first) {
      const int64_t word = sample.offsets[first] / kBankBytes;
      const int64_t apart = std::abs(sample.offsets[second] / kBankBytes - word);
      if (sample.has(first) && sample.has(second) && apart != 0 && apart % kBanks == 0)
        return {{first, second, word % kBanks, apart, row_of(first) != row_of(second)}};
    }
  }
  return std::nullopt;
}

// The smallest padding in steps of `unit` bytes that leaves no conflict, or 0 if there is none.
int least_padding(const WarpSample& sample, int64_t row_bytes, int unit) {
  for (int bytes = unit; bytes < kLineBytes; bytes += unit) {
    const BankCost cost = bank_cost(request_of(with_padding(sample, row_bytes, bytes)));
    if (cost.wavefronts == cost.fewest) return bytes;
  }
  return 0;
}

struct WidestAccess {
  int bytes = 0;
  int line = 0;
};

// Every row must stay aligned for it. An asynchronous copy does not say which array it fills.
WidestAccess widest_access(const LaunchProfile& launch, const ArrayName& array) {
  WidestAccess widest;
  for (const LineProfile& line : launch.lines) {
    for (const WarpSample& sample : line.samples) {
      const bool may_be_copy =
          sample.kind == WarpSample::Kind::GlobalLoad && line.counters.shared_other_wavefronts > 0;
      if ((sample.array == array || may_be_copy) && sample.size > widest.bytes)
        widest = {sample.size, line.line};
    }
  }
  return widest;
}

std::optional<Padding> find_padding(const WhatIf& what_if, const WarpSample& sample,
                                    int64_t row_bytes) {
  // The rows of a fragment for the tensor cores must start at multiples of 16 bytes.
  const bool has_fragments = what_if.total.tensor_products > 0;
  const int own_unit = has_fragments ? kWidestAccess : std::max(sample.size, kBankBytes);
  const WidestAccess widest = widest_access(what_if.launch, sample.array);
  const int safe_unit = std::max(own_unit, widest.bytes);
  if (const int bytes = least_padding(sample, row_bytes, safe_unit))
    return Padding{row_bytes, bytes, safe_unit, has_fragments};
  // That wider access may be several narrow ones that the assembler merged, and would split again.
  if (const int bytes = least_padding(sample, row_bytes, own_unit))
    return Padding{row_bytes, bytes, widest.bytes, has_fragments, widest.line};
  return std::nullopt;
}

// The distance from one row of the array to the next, if the lanes that clash are in different
// rows. Otherwise 0.
int64_t row_bytes_of(const cause::BankConflicts& conflict, const WarpSample& sample,
                     const LineProfile& line) {
  constexpr int64_t kShortestRow = 64;
  const int width = conflict.block_width;
  // A stride that changes from one request to the next, as in a tree of sums, is not a row.
  const bool is_steady = conflict.wavefronts > 0.95 * sample.cost;
  if (conflict.stride_bytes >= kShortestRow && (is_steady || indexes_rows({line.file, line.line})))
    return conflict.stride_bytes;
  if (!conflict.example || !conflict.example->in_different_rows) return 0;
  for (int lane = 0; lane + width < 32; ++lane) {
    if (sample.has(lane) && sample.has(lane + width))
      return std::abs(sample.offsets[lane + width] - sample.offsets[lane]);
  }
  return 0;
}

void examine_banks(WhatIf& what_if, LineProfile& line, WarpSample::Kind kind) {
  const bool loads = kind == WarpSample::Kind::SharedLoad;
  Counters& c = line.counters;
  double& wavefronts = loads ? c.shared_load_wavefronts : c.shared_store_wavefronts;
  const double fewest = loads ? c.shared_load_fewest_wavefronts : c.shared_store_fewest_wavefronts;
  const double requests = loads ? c.shared_load_requests : c.shared_store_requests;
  const WarpSample* sample = line.sample(kind);
  if (sample == nullptr || wavefronts < 1.25 * fewest ||
      wavefronts - fewest < 0.05 * what_if.total.shared_wavefronts())
    return;

  const int width = static_cast<int>(what_if.launch.block[0]);
  const LaneStride stride = stride_of(*sample);
  cause::BankConflicts details{loads ? AccessType::Read : AccessType::Write,
                               sample->array,
                               wavefronts / requests,
                               fewest / requests,
                               width,
                               clashing_lanes(*sample, width),
                               sample->size,
                               stride.regular ? stride.bytes : 0};
  const int64_t row_bytes = stride.regular ? row_bytes_of(details, *sample, line) : 0;
  if (row_bytes > 0) details.padding = find_padding(what_if, *sample, row_bytes);
  what_if.blame(line, wavefronts - fewest, details, sample);
  wavefronts = fewest;
}

}  // namespace

WarpSample with_padding(WarpSample sample, int64_t row_bytes, int padding_bytes) {
  int64_t lowest = INT64_MAX;
  for (int lane = 0; lane < 32; ++lane) {
    if (sample.has(lane)) lowest = std::min(lowest, sample.offsets[lane]);
  }
  for (int64_t& offset : sample.offsets) offset += (offset - lowest) / row_bytes * padding_bytes;
  return sample;
}

void find_bank_conflicts(WhatIf& what_if) {
  for (LineProfile& line : what_if.launch.lines) {
    examine_banks(what_if, line, WarpSample::Kind::SharedLoad);
    examine_banks(what_if, line, WarpSample::Kind::SharedStore);
  }
}

}  // namespace warplab
