// Lab 13: multiply a sparse matrix by the vector x.
//
//   out[r] = the sum over e from row_start[r] to row_start[r + 1] - 1 of value[e] * x[column[e]]
//
// The matrix has 1 to 2^21 rows, 1 to 2^21 columns, and 0 to 35,000,320 entries. A row has 0 to
// 65,536 entries, whose columns come in any order and may repeat. Each array starts at an address
// that is a multiple of 16. You may add the floats in any order. A kernel that uses cuSPARSE, CUB
// or Thrust can be correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// A matrix in compressed sparse row (CSR) format. Only the entries that are not zero are stored,
// row after row. The three arrays are in device memory.
struct SparseMatrix {
  int rows;
  int columns;
  int entries;
  const int* row_start;  // each row's first entry; row_start[rows] equals `entries`
  const int* column;     // the column of each entry
  const float* value;    // the value of each entry
};

// This is called once per matrix, and is not timed. `row_start` has been filled in, but the columns
// and values have not.
void prepare(const int* row_start, int rows, int entries);

// This is called many times, with different columns and values, and is timed. Launch your kernels
// here, on the default stream. `out` holds garbage at first.
void launch(SparseMatrix a, const float* x, float* out);
