#include "simulator/runtime/calls/cublas_math.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/program/small_floats.hpp"

namespace warplab::sim {
namespace {

template <class T>
T value_at(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

FloatFormat blas_format(cudaDataType type) {
  if (type == CUDA_R_16F) return kHalf;
  if (type == CUDA_R_16BF) return kBrain;
  return type == CUDA_R_32F ? kSingle : kDouble;
}

}  // namespace

int size_of(cudaDataType type) {
  if (type == CUDA_R_8I) return 1;
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  if (type == CUDA_R_32F || type == CUDA_R_32I) return 4;
  return type == CUDA_R_64F ? 8 : 0;
}

double load_number(const uint8_t* bytes, cudaDataType type) {
  if (type == CUDA_R_32F) return value_at<float>(bytes);
  if (type == CUDA_R_64F) return value_at<double>(bytes);
  if (type == CUDA_R_32I) return value_at<int32_t>(bytes);
  if (type == CUDA_R_8I) return value_at<int8_t>(bytes);
  return to_double(value_at<uint16_t>(bytes), blas_format(type));
}

void store_number(double value, uint8_t* bytes, cudaDataType type) {
  const uint64_t bits =
      type == CUDA_R_32I ? static_cast<int64_t>(value) : from_double(value, blas_format(type));
  std::memcpy(bytes, &bits, size_of(type));
}

std::vector<double> load_matrix(const BlasMatrix& matrix, const uint8_t* first) {
  const int64_t size = size_of(matrix.type);
  std::vector<double> values(matrix.rows * matrix.columns);
  for (int64_t column = 0; column < matrix.columns; ++column) {
    for (int64_t row = 0; row < matrix.rows; ++row) {
      values[column * matrix.rows + row] = load_number(
          first + (row * matrix.row_step + column * matrix.column_step) * size, matrix.type);
    }
  }
  return values;
}

// It works on a piece of `a` that fits in the host's cache.
std::vector<double> multiply(const std::vector<double>& a, const std::vector<double>& b, int64_t m,
                             int64_t n, int64_t k) {
  constexpr int64_t kPiece = 256;
  std::vector<double> c(m * n);
  for (int64_t top = 0; top < m; top += kPiece) {
    const int64_t bottom = std::min(top + kPiece, m);
    for (int64_t left = 0; left < k; left += kPiece) {
      for (int64_t column = 0; column < n; ++column) {
        for (int64_t i = left; i < std::min(left + kPiece, k); ++i) {
          const double factor = b[column * k + i];
          for (int64_t row = top; row < bottom; ++row)
            c[column * m + row] += a[i * m + row] * factor;
        }
      }
    }
  }
  return c;
}

}  // namespace warplab::sim
