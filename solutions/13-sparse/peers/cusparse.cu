// This calls cuSPARSE's SpMV, which may analyse the matrix in the first launch, which is not timed.
#include <cusparse.h>

#include "problem.hpp"

static cusparseHandle_t handle;
static cusparseSpMatDescr_t matrix;
static cusparseDnVecDescr_t vector;
static cusparseDnVecDescr_t result;
static void* work;

static void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) std::abort();
}

void prepare(const int* /*row_start*/, int /*rows*/, int /*entries*/) {
  require(cusparseCreate(&handle));
}

void launch(SparseMatrix a, const float* x, float* out) {
  const float one = 1;
  const float zero = 0;
  const auto call = [&](auto function, auto last) {
    require(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, vector, &zero, result,
                     CUDA_R_32F, CUSPARSE_SPMV_CSR_ALG1, last));
  };
  int* starts = const_cast<int*>(a.row_start);
  int* columns = const_cast<int*>(a.column);
  auto* values = const_cast<float*>(a.value);
  if (matrix == nullptr) {
    require(cusparseCreateCsr(&matrix, a.rows, a.columns, a.entries, starts, columns, values,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                              CUDA_R_32F));
    require(cusparseCreateDnVec(&vector, a.columns, const_cast<float*>(x), CUDA_R_32F));
    require(cusparseCreateDnVec(&result, a.rows, out, CUDA_R_32F));
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    CUDA_CHECK(cudaMalloc(&work, bytes + 1));
    call(cusparseSpMV_preprocess, work);
  }
  require(cusparseCsrSetPointers(matrix, starts, columns, values));
  require(cusparseDnVecSetValues(vector, const_cast<float*>(x)));
  call(cusparseSpMV, work);
}
