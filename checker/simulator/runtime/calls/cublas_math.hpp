// The arithmetic of the cuBLAS calls. Each of them is a product of two matrices, or like one.
#pragma once

#include <library_types.h>

#include <cstdint>
#include <vector>

namespace warplab::sim {

// Element (row, column) is `row * row_step + column * column_step` elements after the first.
struct BlasMatrix {
  uint64_t address;
  cudaDataType type;
  int64_t rows;
  int64_t columns;
  int64_t row_step;
  int64_t column_step;
};

// 0 for a type that the simulator does not support.
int size_of(cudaDataType type);
double load_number(const uint8_t* bytes, cudaDataType type);
void store_number(double value, uint8_t* bytes, cudaDataType type);

// Column by column. `first` is where the matrix's first element is on the host.
std::vector<double> load_matrix(const BlasMatrix& matrix, const uint8_t* first);
std::vector<double> multiply(const std::vector<double>& a, const std::vector<double>& b, int64_t m,
                             int64_t n, int64_t k);

}  // namespace warplab::sim
