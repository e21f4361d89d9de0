#include "simulator/instructions/fragment_layout.hpp"

#include <fmt/format.h>

#include "simulator/decoder/lanewise.hpp"
#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

void check_whole_warp(Warp& warp, const Op& op) {
  const Mask present = warp.exchange().lanes;
  warp.block().ordering().warp_barrier(warp.index(), present);
  if (present == kAllLanes) return;
  warp.block().report(warp, first_lane(present), FindingKind::WarpMask, warp.site_of(op),
                      [&](LaunchFinding& finding) {
                        finding.details =
                            finding::WrongMask{finding::WrongMask::Reason::NeedsWholeWarp,
                                               kAllLanes, first_lane(~present)};
                      });
}

// Calls work(lane, index in the matrix, shift in the register) for each element of a register.
template <class Work>
void for_elements(const FragmentLayout& layout, int own_register, Work work) {
  const int count = layout.elements_per_register();
  for (int part = 0; part < count; ++part) {
    const int element = (layout.first_register + own_register) % layout.registers() * count + part;
    const int first = layout.index_of(layout.place_of_element(element));
    for (int lane = 0; lane < kLanes; ++lane)
      work(lane, first + layout.index_of(layout.place_of_lane(lane)), part * layout.bits);
  }
}

// The last input is only there for the estimate.
void fragment_to_matrix(Warp& warp, const Op& op) {
  const auto layout = mode_of<FragmentLayout>(op);
  TensorMatrix& matrix = warp.tensor_operands()[layout.matrix];
  if (layout.first_register == 0) matrix.garbage.reset();
  const uint64_t all_bits = ~uint64_t{0} >> (64U - layout.bits);
  for (int i = 0; i + 1 < op.ins; ++i) {
    const Reg reg = op.in[i];
    for_elements(layout, i, [&](int lane, int index, unsigned shift) {
      matrix.bits[index] = warp.get(reg, layout.bits == 64, lane) >> shift & all_bits;
    });
    if (!warp.garbage().any()) continue;
    for_elements(layout, i, [&](int lane, int index, unsigned shift) {
      if ((warp.garbage().bits_of(reg, lane) >> shift & all_bits) == 0) return;
      matrix.garbage.set(index);
      matrix.origin = *warp.garbage().origin_of(reg, lane);
    });
  }
}

void matrix_to_fragment(Warp& warp, const Op& op) {
  const auto layout = mode_of<FragmentLayout>(op);
  const TensorMatrix& matrix = warp.tensor_operands()[layout.matrix];
  const uint64_t all_bits = ~uint64_t{0} >> (64U - layout.bits);
  const bool has_garbage = matrix.garbage.any();
  for (int k = 0; k < op.outs; ++k) {
    PerLane<uint64_t> values{};
    for_elements(layout, k, [&](int lane, int index, unsigned shift) {
      values[lane] |= matrix.bits[index] << shift;
    });
    for_lanes(warp.active(),
              [&](int lane) { warp.set(op.out[k], layout.bits == 64, lane, values[lane]); });
    warp.garbage().clear(op.out[k], warp.active());
    if (!has_garbage) continue;
    for_elements(layout, k, [&](int lane, int index, unsigned shift) {
      if (!matrix.garbage[index]) return;
      const uint64_t known = warp.garbage().any() ? warp.garbage().bits_of(op.out[k], lane) : 0;
      warp.garbage().taint(op.out[k], lane, known | all_bits << shift, matrix.origin);
    });
  }
}

constexpr size_t kRegistersPerOp = 4;

}  // namespace

FragmentLayout MatrixShape::layout(int matrix, int bits) const {
  int lines = matrix == 0 ? m : n;
  int length = k;
  int neighbours = bits >= 32 ? 1 : 32 / bits;
  if (matrix == 2)
    std::tie(lines, length, neighbours) = std::tuple(std::max(m, n), std::min(m, n), 2);
  if (length % (4 * neighbours) != 0 ||
      static_cast<size_t>(lines) * length > TensorMatrix::kMostElements)
    throw UnsupportedCode{};
  const auto byte = [](int value) { return static_cast<uint8_t>(value); };
  return {byte(matrix), byte(lines),      byte(length),
          byte(bits),   byte(neighbours), matrix == 1 && n == 16};
}

MatrixShape take_matrix_shape(Decoder& d) {
  constexpr std::array<MatrixShape, 12> kShapes{{{16, 16, 16},
                                                 {32, 8, 16},
                                                 {8, 32, 16},
                                                 {16, 16, 8},
                                                 {16, 8, 4},
                                                 {16, 8, 8},
                                                 {16, 8, 16},
                                                 {16, 8, 32},
                                                 {8, 8, 4},
                                                 {8, 8, 16},
                                                 {8, 8, 32},
                                                 {8, 8, 128}}};
  for (const MatrixShape& shape : kShapes) {
    if (d.take(fmt::format("m{}n{}k{}", shape.m, shape.n, shape.k))) return shape;
  }
  throw UnsupportedCode{};
}

void emit_whole_warp_check(Decoder& d) {
  Op& op = d.emit(check_whole_warp, {}, {d.constant(kAllLanes)});
  op.flow = Flow::Collective;
  op.in_fragment = true;
}

// The registers past the first copy of the elements are not read.
Reg emit_fragment_to_matrix(Decoder& d, const FragmentLayout& layout, size_t operand) {
  const std::vector<ptx::Operand> registers = d.elements(operand);
  const size_t count = layout.registers();
  if (registers.size() < count) throw UnsupportedCode{};
  Reg after = d.constant(0);
  for (size_t first = 0; first < count; first += kRegistersPerOp) {
    std::vector<Reg> ins;
    for (size_t i = first; i < std::min(first + kRegistersPerOp, count); ++i)
      ins.push_back(d.in(registers[i], layout.bits == 64 ? kU64 : kU32));
    ins.push_back(std::exchange(after, d.temporary(false)));
    FragmentLayout part = layout;
    part.first_register = static_cast<uint8_t>(first);
    d.emit(fragment_to_matrix, {after}, ins, Unit::None, Spread::Own).mode = pack(part);
  }
  return after;
}

void emit_matrix_to_fragment(Decoder& d, const FragmentLayout& layout, size_t operand, Reg after) {
  const std::vector<ptx::Operand> registers = d.elements(operand);
  for (size_t first = 0; first < registers.size(); first += kRegistersPerOp) {
    std::vector<Reg> outs;
    for (size_t i = first; i < std::min(first + kRegistersPerOp, registers.size()); ++i)
      outs.push_back(d.out(registers[i], layout.bits == 64 ? kU64 : kU32));
    FragmentLayout part = layout;
    part.first_register = static_cast<uint8_t>(first);
    d.emit(matrix_to_fragment, outs, {after}, Unit::None, Spread::Own).mode = pack(part);
  }
}

}  // namespace warplab::sim
