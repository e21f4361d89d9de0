// Lab 13: a sparse matrix times a vector.
//
//   out[r] = the sum over e from row_start[r] to row_start[r + 1] - 1 of value[e] * x[column[e]]
//
// The matrix has 1 to 2^21 rows and columns, and 0 to 35,000,320 entries. A row has 0 to 65,536 of
// them, whose columns come in any order and may repeat. Each array starts on a 16-byte boundary.
// Any order of float additions is accepted. A kernel that uses cuSPARSE, CUB or Thrust can be
// correct, but does not complete the lab.
#pragma once

#include "cuda_check.hpp"
#include "image.hpp"

// Compressed sparse rows (CSR): the entries that are not zero, row after row, in the GPU's memory.
struct SparseMatrix {
  int rows;
  int columns;
  int entries;
  const int* row_start;  // rows + 1 of them, from 0 up to `entries`
  const int* column;     // of each entry
  const float* value;    // of each entry
};

// Not timed. Called once for each matrix, when `row_start` is filled in and the rest is not.
void prepare(const int* row_start, int rows, int entries);

// Timed, and called many times, with other columns and values. Launch your kernels here, on the
// default stream. `out` holds garbage at first.
void launch(SparseMatrix a, const float* x, float* out);
