// Which lane and register hold each element of a tensor-core matrix. The PTX manual gives this for
// mma. For wmma it is what an H100 does.
//
// A matrix has lines: the rows of A and C, and the columns of B. It is cut into tiles of 8 lines.
// In a tile, four lanes share each line, and each of them has a few neighbouring elements.
#pragma once

#include <cstdint>

#include "simulator/decoder/decoder.hpp"

namespace warplab::sim {

// Its fields are single bytes, so that it fits in Op::mode.
struct FragmentLayout {
  uint8_t matrix;  // an index into TensorOperands
  uint8_t lines;
  uint8_t length;          // of a line
  uint8_t bits;            // of an element
  uint8_t neighbours;      // the elements that a lane has in each tile
  bool along_first;        // a lane's second tile is further along the same lines
  uint8_t first_register;  // of those that one op moves
  bool transposed;         // in memory, the elements of a line are a stride apart

  struct Place {
    int line;
    int along;
  };

  int elements_per_lane() const { return lines * length / kLanes; }
  int elements_per_register() const { return bits >= 32 ? 1 : 32 / bits; }
  int registers() const { return elements_per_lane() / elements_per_register(); }

  // An element's place is the sum of these two.
  Place place_of_lane(int lane) const { return {lane / 4, lane % 4 * neighbours}; }
  Place place_of_element(int element) const {
    const int tile = element / neighbours;
    const int tiles_along = length / (4 * neighbours);
    if (along_first || lines == 8)
      return {tile / tiles_along * 8, tile % tiles_along * 4 * neighbours + element % neighbours};
    return {tile % 2 * 8 + tile / 2 / tiles_along * 16,
            tile / 2 % tiles_along * 4 * neighbours + element % neighbours};
  }
  int index_of(const Place& place) const { return place.line * length + place.along; }
};

struct MatrixShape {
  int m;
  int n;
  int k;

  // The GPU works out the transposed product then, so C's lines are its columns.
  bool is_swapped() const { return m == 8 && n == 32; }
  // `matrix` is 0 for A, 1 for B and 2 for C.
  FragmentLayout layout(int matrix, int bits) const;
};

MatrixShape take_matrix_shape(Decoder& d);

// Waits until all 32 lanes have come. As far as races go, they then act as one thread.
void emit_whole_warp_check(Decoder& d);

// These move a fragment between its registers and the warp's TensorOperands. The register that
// passes between them has no value, and only shows the estimate what waits for what.
Reg emit_fragment_to_matrix(Decoder& d, const FragmentLayout& layout, size_t operand);
void emit_matrix_to_fragment(Decoder& d, const FragmentLayout& layout, size_t operand, Reg after);

// wmma.load, wmma.store and ldmatrix.
void decode_fragment_access(Decoder& d);
void decode_load_matrices(Decoder& d);

}  // namespace warplab::sim
