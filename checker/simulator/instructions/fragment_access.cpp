// wmma.load, wmma.store and ldmatrix. Each makes the requests that its machine instructions make,
// so that it is checked and counted like any other access.
#include "simulator/decoder/lanewise.hpp"
#include "simulator/instructions/addressing.hpp"
#include "simulator/instructions/fragment_layout.hpp"
#include "simulator/machine/block.hpp"

namespace warplab::sim {
namespace {

using Place = FragmentLayout::Place;

constexpr int kRowBytes = 16;  // of the 8×8 matrices that ldmatrix reads

// The elements that one lane moves in one request.
int elements_per_access(const FragmentLayout& layout, Space space) {
  const bool halves = layout.bits == 16;  // which the GPU can transpose as it loads them
  if (space == Space::Shared && layout.matrix < 2 && layout.bits < 64 &&
      (halves || !layout.transposed))
    return 8 * kRowBytes / layout.bits;
  return layout.transposed && !halves ? 1 : layout.neighbours;
}

// Where the elements that a lane moves in its nth request begin.
Place place_of_access(const FragmentLayout& layout, int elements, int nth, int lane) {
  if (elements == 1 || (elements == layout.neighbours && !layout.transposed)) {
    const Place own = layout.place_of_lane(lane);
    const Place first = layout.place_of_element(nth * elements);
    return {own.line + first.line, own.along + first.along};
  }
  // Otherwise the lanes take tiles of 8 rows of memory, with one or four lanes to a row.
  const int lanes_per_row = elements == layout.neighbours ? 4 : 1;
  const int rows = layout.transposed ? layout.length : layout.lines;
  const int row = (nth * kLanes + lane) / lanes_per_row;
  const int column = (row / rows * lanes_per_row + lane % lanes_per_row) * elements;
  return layout.transposed ? Place{column, row % rows} : Place{row % rows, column};
}

// Calls work(request, the index in the matrix of each lane's first element, the step to its next).
template <class Work>
void for_requests(Warp& warp, const Op& op, AccessType type, Work work) {
  const auto layout = mode_of<FragmentLayout>(op);
  const int elements = 8 * op.size / layout.bits;
  const int accesses = layout.lines * layout.length / elements;
  const Request start = request_of(warp, op, type);
  for (int nth = 0; nth * kLanes < accesses; ++nth) {
    Request request = start;
    if (accesses < kLanes) request.lanes &= lane_bit(accesses) - 1;
    PerLane<int> indices{};
    for_lanes(request.lanes, [&](int lane) {
      const Place place = place_of_access(layout, elements, nth, lane);
      const int64_t stride = warp.lanes<int32_t>(op.in[1])[lane];
      const int64_t element =
          layout.transposed ? place.along * stride + place.line : place.line * stride + place.along;
      request.address[lane] += element * layout.bits / 8;
      indices[lane] = layout.index_of(place);
    });
    work(request, indices, layout.transposed ? layout.length : 1);
  }
}

void load_fragment(Warp& warp, const Op& op) {
  const auto layout = mode_of<FragmentLayout>(op);
  TensorMatrix& matrix = warp.tensor_operands()[layout.matrix];
  matrix.garbage.reset();
  const uint64_t all_bits = ~uint64_t{0} >> (64U - layout.bits);
  for_requests(warp, op, AccessType::Read,
               [&](const Request& request, const PerLane<int>& indices, int step) {
                 Payload payload;
                 read_memory(warp, request, payload);
                 for_lanes(request.lanes, [&](int lane) {
                   std::array<uint64_t, 2> words;
                   std::memcpy(words.data(), payload.of(lane, op.size), sizeof words);
                   const unsigned garbage =
                       has_lane(payload.tainted, lane) ? payload.garbage_bytes[lane] : 0;
                   for (int bit = 0, index = indices[lane]; bit < 8 * op.size;
                        bit += layout.bits, index += step) {
                     matrix.bits[index] = words[bit / 64] >> (bit % 64U) & all_bits;
                     if (!has_lane(garbage, bit / 8)) continue;
                     matrix.garbage.set(index);
                     matrix.origin = payload.origin[lane];
                   }
                 });
               });
  warp.block().ordering().warp_barrier(warp.index(), warp.active());
}

void store_fragment(Warp& warp, const Op& op) {
  const auto layout = mode_of<FragmentLayout>(op);
  const TensorMatrix& matrix = warp.tensor_operands()[layout.matrix];
  const int bytes = layout.bits / 8;
  for_requests(warp, op, AccessType::Write,
               [&](const Request& request, const PerLane<int>& indices, int step) {
                 Payload payload;
                 for_lanes(request.lanes, [&](int lane) {
                   unsigned garbage = 0;
                   for (int byte = 0, index = indices[lane]; byte < op.size;
                        byte += bytes, index += step) {
                     std::memcpy(payload.of(lane, op.size) + byte, &matrix.bits[index], bytes);
                     if (matrix.garbage[index])
                       garbage |= (lane_bit(bytes) - 1) << static_cast<unsigned>(byte);
                   }
                   if (garbage == 0) return;
                   payload.tainted |= lane_bit(lane);
                   payload.garbage_bytes[lane] = garbage;
                   payload.origin[lane] = matrix.origin;
                 });
                 write_memory(warp, request, payload);
               });
  warp.block().ordering().warp_barrier(warp.index(), warp.active());
}

// Lanes 8i to 8i + 7 give the rows of matrix i. The mode is 1 if the matrices are transposed.
void load_matrices(Warp& warp, const Op& op) {
  Request request = make_request(warp, op, AccessType::Read, op.space, kRowBytes, 0, op.offset);
  request.lanes &= kAllLanes >> (kLanes - 8 * op.outs);
  Payload payload{};
  read_memory(warp, request, payload);
  for (int k = 0; k < op.outs; ++k) {
    warp.garbage().clear(op.out[k], warp.active());
    for_lanes(warp.active(), [&](int lane) {
      uint32_t word = 0;
      uint32_t garbage = 0;
      for (unsigned half = 0; half < 2; ++half) {
        const int within = 2 * (lane % 4) + static_cast<int>(half);
        const int row = 8 * k + (op.mode != 0 ? within : lane / 4);
        const int byte = 2 * (op.mode != 0 ? lane / 4 : within);
        uint16_t value = 0;
        std::memcpy(&value, payload.of(row, kRowBytes) + byte, sizeof value);
        word |= uint32_t{value} << (16 * half);
        for (unsigned i = 0; i < 2 && has_lane(payload.tainted, row); ++i) {
          if (!has_lane(payload.garbage_bytes[row], byte + static_cast<int>(i))) continue;
          garbage |= 0xFFU << (16 * half + 8 * i);
          warp.garbage().taint(op.out[k], lane, garbage, payload.origin[row]);
        }
      }
      warp.lanes<uint32_t>(op.out[k])[lane] = word;
    });
  }
  warp.block().ordering().warp_barrier(warp.index(), warp.active());
}

int take_element_bits(Decoder& d) {
  if (d.has_type()) return d.take_type().bits;
  const int index = d.take_one_of({"tf32", "s4", "u4", "b1"});
  if (index < 0) throw UnsupportedCode{};
  return std::array{32, 4, 4, 1}[index];
}

}  // namespace

void decode_fragment_access(Decoder& d) {
  const bool loads = d.take("load");
  if (!loads && !d.take("store")) throw UnsupportedCode{};
  const int matrix = std::min(2, d.take_one_of({"a", "b", "c", "d"}));
  if (matrix < 0) throw UnsupportedCode{};
  const bool by_columns = d.take_one_of({"row", "col"}) == 1;
  const Space space = take_space(d);
  const MatrixShape shape = take_matrix_shape(d);
  FragmentLayout layout = shape.layout(matrix, take_element_bits(d));
  layout.transposed = by_columns != (matrix == 1 || (matrix == 2 && shape.is_swapped()));
  const int elements = elements_per_access(layout, space);
  if (elements * layout.bits < 8) throw UnsupportedCode{};

  const Decoder::Address address = d.address(d.operand(loads ? 1 : 0), space);
  const Reg stride = d.operand_count() > 2
                         ? d.in(2, kS32)
                         : d.constant(layout.transposed ? layout.lines : layout.length);
  emit_whole_warp_check(d);
  const Reg token = loads ? d.temporary(false) : emit_fragment_to_matrix(d, layout, 1);
  Op& op = loads ? emit_access(d, load_fragment, Form::Load, space, address,
                               elements * layout.bits / 8, {}, {token}, {stride})
                 : emit_access(d, store_fragment, Form::Store, space, address,
                               elements * layout.bits / 8, {}, {}, {stride, token});
  op.mode = pack(layout);
  op.element_size = std::max(1, layout.bits / 8);
  op.weight = std::max(1, layout.elements_per_lane() / elements);
  op.in_fragment = true;
  if (loads) emit_matrix_to_fragment(d, layout, 0, token);
}

void decode_load_matrices(Decoder& d) {
  d.take("sync");
  d.take("aligned");
  const int count = 1 << std::max(0, d.take_one_of({"x1", "x2", "x4"}));
  const bool transposes = d.take("trans");
  const Space space = take_space(d);
  std::vector<Reg> outs;
  for (const ptx::Operand& element : d.elements(0)) outs.push_back(d.out(element, kU32));
  if (!d.take("m8n8") || d.take_type().bits != 16 || static_cast<int>(outs.size()) != count)
    throw UnsupportedCode{};
  const Decoder::Address address = d.address(d.operand(1), space);
  emit_whole_warp_check(d);
  Op& op = emit_access(d, load_matrices, Form::Load, space, address, kRowBytes, {}, outs, {});
  op.element_size = 2;
  op.mode = transposes ? 1 : 0;
}

}  // namespace warplab::sim
