// The few cuBLAS calls that courses compare their kernels against. They are worked out on the host,
// in doubles, and take their place in their stream like a kernel.
#include "model/gpu/estimate.hpp"
#include "simulator/host/messages.hpp"
#include "simulator/runtime/calls/cublas_math.hpp"
#include "simulator/runtime/context.hpp"
#include "stand_ins/cublas_v2.h"
#include "support/text.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

struct Blas {
  cudaStream_t stream = nullptr;
  bool scalars_on_device = false;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
};

Handles<cublasHandle_t, Blas>& blas_handles() {
  static auto& handles = *new Handles<cublasHandle_t, Blas>(ApiRule::UnknownBlasHandle);
  return handles;
}

// cuBLAS has errors of its own, and leaves the runtime's last error alone.
cublasStatus_t blas_call(const char* name, const std::function<void(Context&)>& body) {
  cublasStatus_t status = CUBLAS_STATUS_EXECUTION_FAILED;
  call(name, [&](Context& context) {
    try {
      body(context);
      status = CUBLAS_STATUS_SUCCESS;
    } catch (CallFailure& failure) {
      if (!failure.mistake) return;
      if (failure.code == cudaErrorInvalidValue) status = CUBLAS_STATUS_INVALID_VALUE;
      if (failure.mistake->rule == ApiRule::UnknownBlasHandle)
        status = CUBLAS_STATUS_NOT_INITIALIZED;
      failure.mistake->call = replace_all(name, "_v2", "");
      failure.mistake->error = cublasGetStatusName(status);
      const SourceLine place = CallStack::here().line();
      const bool strays = failure.code == cudaErrorIllegalAddress;
      send_message(Finding{strays ? FindingKind::OutOfBounds : FindingKind::ApiError,
                           *failure.mistake, place.file, place.line});
    }
  });
  return status;
}

// An argument, and its position for a message.
struct BlasOperand : BlasMatrix {
  int position;

  // A vector with a negative step starts at its far end.
  int64_t lowest() const {
    return std::min<int64_t>(0, (rows - 1) * row_step) +
           std::min<int64_t>(0, (columns - 1) * column_step);
  }
  uint64_t bytes() const {
    return (1 + (rows - 1) * std::abs(row_step) + (columns - 1) * std::abs(column_step)) *
           size_of(type);
  }
  BlasOperand transposed() const {
    return {{address, type, columns, rows, column_step, row_step}, position};
  }
};

BlasOperand vector_at(const void* data, int n, int step, int position) {
  return {{bit_cast<uint64_t>(data), CUDA_R_32F, std::max(n, 0), 1, step, 0}, position};
}

// `rows` and `columns` are those after the operation.
BlasOperand matrix_at(const void* data, cudaDataType type, cublasOperation_t operation, int rows,
                      int columns, int leading, int position, int leading_position) {
  if (size_of(type) == 0)
    stop_unsupported(Feature::Kind::LibraryCall, "cublasGemmEx with these types");
  if (operation != CUBLAS_OP_N) std::swap(rows, columns);
  require(leading >= std::max(rows, 1), cudaErrorInvalidValue, ApiRule::BlasLeadingDimension,
          leading_position, leading, std::max(rows, 1));
  const BlasOperand stored{{bit_cast<uint64_t>(data), type, rows, columns, 1, leading}, position};
  return operation == CUBLAS_OP_N ? stored : stored.transposed();
}

// Checks it, notes the access, and gives the host's address of its first element.
uint8_t* reach(Context& context, const BlasOperand& operand, AccessType type) {
  Region* region = context.device.memory.find(operand.address);
  require(region != nullptr, cudaErrorIllegalAddress, ApiRule::BlasNotDeviceMemory,
          operand.position);
  const uint64_t offset = operand.address - region->base;
  require(region->holds(operand.address, operand.bytes()), cudaErrorIllegalAddress,
          ApiRule::BlasPastAllocation, operand.position, operand.bytes(), region->size - offset);
  // Its columns are then contiguous, or it is one row.
  const BlasOperand stored =
      std::abs(operand.row_step) == 1 || operand.rows == 1 ? operand : operand.transposed();
  const int64_t size = size_of(operand.type);
  for (int64_t column = 0; column < stored.columns; ++column) {
    const uint64_t start = offset + column * std::abs(stored.column_step) * size;
    context.queues.effects().touch(*region, type, start, stored.rows * size);
    if (type == AccessType::Write) region->mark_written(start, stored.rows * size);
  }
  return region->data + offset - operand.lowest() * size;
}

// A number from the host, which is read at once, or one that is on the device.
struct Scalar {
  BlasOperand place;
  std::optional<double> value;

  double read(Context& context) const {
    return value ? *value : load_number(reach(context, place, AccessType::Read), place.type);
  }
};

Scalar scalar_at(Context& context, const Blas& blas, const void* data, cudaDataType type,
                 int position) {
  Scalar scalar{{{bit_cast<uint64_t>(data), type, 1, 1, 1, 0}, position}};
  if (blas.scalars_on_device) return scalar;
  const Region* region = context.device.memory.nearest(scalar.place.address);
  require(data != nullptr && (region == nullptr || region->host_can_reach()), cudaErrorInvalidValue,
          ApiRule::BlasArgument, position);
  scalar.value = load_number(static_cast<const uint8_t*>(data), type);
  return scalar;
}

// c = alpha * a * b + beta * c. With no b, it is alpha * a + beta * c.
struct BlasWork {
  const char* name;
  Scalar alpha;
  BlasOperand a;
  std::optional<BlasOperand> b;
  Scalar beta;
  BlasOperand c;
  bool tensor_cores = false;
  double* result_on_host = nullptr;  // instead of c

  void estimate(Context& context) const {
    const DeviceProfile& device = context.queues.profile;
    const auto bytes_of = [](const BlasOperand& one) {
      return static_cast<double>(one.rows * one.columns * size_of(one.type));
    };
    const auto operations = static_cast<double>(2 * a.rows * a.columns * c.columns);
    TimelineEntry& entry = context.queues.effects().entry;
    entry.kernel = name;
    entry.busy_us =
        std::max(floor_estimate_us(bytes_of(a) + bytes_of(b.value_or(c)), bytes_of(c), device),
                 tensor_cores ? tensor_floor_us(operations * size_of(a.type) / 2, device)
                              : arithmetic_floor_us(operations, device));
  }

  void operator()(Context& context) const {
    const Busy busy;
    estimate(context);
    const auto load = [&](const BlasOperand& one) {
      return one.rows * one.columns == 0 ? std::vector<double>()
                                         : load_matrix(one, reach(context, one, AccessType::Read));
    };
    const std::vector<double> product =
        b ? multiply(load(a), load(*b), c.rows, c.columns, a.columns) : load(a);
    if (result_on_host != nullptr) {
      *result_on_host = product[0];
      return;
    }
    const double scale = alpha.read(context);
    const double kept = beta.read(context);
    uint8_t* const first = reach(context, c, AccessType::Write);
    for (int64_t i = 0; i < c.rows * c.columns; ++i) {
      uint8_t* const cell =
          first + (i % c.rows * c.row_step + i / c.rows * c.column_step) * size_of(c.type);
      store_number(scale * product[i] + (kept == 0 ? 0 : kept * load_number(cell, c.type)), cell,
                   c.type);
    }
  }
};

void require_sizes(std::initializer_list<int> sizes, int position) {
  for (const int size : sizes)
    require(size >= 0, cudaErrorInvalidValue, ApiRule::BlasArgument, position++);
}

void submit_blas(Context& context, const Blas& blas, const BlasWork& work) {
  if (work.c.rows * work.c.columns > 0) context.submit(blas.stream, {Work::Kernel, work});
}

struct GemmTypes {
  cudaDataType a;
  cudaDataType b;
  cudaDataType c;
  cudaDataType scalars;
  int extra_arguments = 0;  // GemmEx has a type after each matrix
  bool tensor_cores = false;
};

cublasStatus_t gemm(const char* name, cublasHandle_t handle, cublasOperation_t on_a,
                    cublasOperation_t on_b, int m, int n, int k, const void* alpha, const void* a,
                    int lda, const void* b, int ldb, const void* beta, void* c, int ldc,
                    const GemmTypes& types) {
  return blas_call(name, [&](Context& context) {
    const Blas& blas = blas_handles().at(handle);
    const int extra = types.extra_arguments;
    require_sizes({m, n, k}, 4);
    submit_blas(
        context, blas,
        {name, scalar_at(context, blas, alpha, types.scalars, 7),
         matrix_at(a, types.a, on_a, m, k, lda, 8, 9 + extra),
         matrix_at(b, types.b, on_b, k, n, ldb, 10 + extra, 11 + 2 * extra),
         scalar_at(context, blas, beta, types.scalars, 12 + 2 * extra),
         matrix_at(c, types.c, CUBLAS_OP_N, m, n, ldc, 13 + 2 * extra, 14 + 3 * extra),
         types.tensor_cores || (blas.math == CUBLAS_TF32_TENSOR_OP_MATH && types.a == CUDA_R_32F)});
  });
}

cublasStatus_t copy_columns(int rows, int columns, size_t size, const void* from, int from_stride,
                            void* to, int to_stride, cudaMemcpyKind kind) {
  const cudaError_t status =
      cudaMemcpy2D(to, to_stride * size, from, from_stride * size, rows * size, columns, kind);
  return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

const char* cublasGetStatusName(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS:
      return "CUBLAS_STATUS_SUCCESS";
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return "CUBLAS_STATUS_NOT_INITIALIZED";
    case CUBLAS_STATUS_INVALID_VALUE:
      return "CUBLAS_STATUS_INVALID_VALUE";
    case CUBLAS_STATUS_MAPPING_ERROR:
      return "CUBLAS_STATUS_MAPPING_ERROR";
    default:
      return "CUBLAS_STATUS_EXECUTION_FAILED";
  }
}
const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  return blas_call(__func__,
                   [&](Context& /*context*/) { result(handle) = blas_handles().add({}); });
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return blas_call(__func__, [&](Context& context) {
    blas_handles().remove(handle);
    context.synchronise();
  });
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return blas_call(__func__,
                   [&](Context& /*context*/) { blas_handles().at(handle).stream = stream; });
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return blas_call(
      __func__, [&](Context& /*context*/) { result(stream) = blas_handles().at(handle).stream; });
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return blas_call(__func__, [&](Context& /*context*/) {
    blas_handles().at(handle).scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE;
  });
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return blas_call(__func__, [&](Context& /*context*/) { blas_handles().at(handle).math = mode; });
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return blas_call(__func__,
                   [&](Context& /*context*/) { result(mode) = blas_handles().at(handle).math; });
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_stride,
                               void* to, int to_stride) {
  return copy_columns(rows, columns, size, from, from_stride, to, to_stride,
                      cudaMemcpyHostToDevice);
}
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_stride,
                               void* to, int to_stride) {
  return copy_columns(rows, columns, size, from, from_stride, to, to_stride,
                      cudaMemcpyDeviceToHost);
}
cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return cublasSetMatrix(1, n, size, from, from_step, to, to_step);
}
cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return cublasGetMatrix(1, n, size, from, from_step, to, to_step);
}

cublasStatus_t cublasSaxpy(cublasHandle_t handle, int n, const float* alpha, const float* x,
                           int x_step, float* y, int y_step) {
  return blas_call(__func__, [&](Context& context) {
    const Blas& blas = blas_handles().at(handle);
    submit_blas(context, blas,
                {"cublasSaxpy",
                 scalar_at(context, blas, alpha, CUDA_R_32F, 3),
                 vector_at(x, n, x_step, 4),
                 std::nullopt,
                 {{}, 1},
                 vector_at(y, n, y_step, 6)});
  });
}

cublasStatus_t cublasSdot(cublasHandle_t handle, int n, const float* x, int x_step, const float* y,
                          int y_step, float* sum) {
  return blas_call(__func__, [&](Context& context) {
    const Blas& blas = blas_handles().at(handle);
    scalar_at(context, blas, sum, CUDA_R_32F, 7);
    BlasWork work{"cublasSdot",
                  {{}, 1},
                  vector_at(x, n, x_step, 3).transposed(),
                  vector_at(y, n, y_step, 5),
                  {{}, 0},
                  vector_at(sum, 1, 1, 7)};
    if (blas.scalars_on_device) {
      submit_blas(context, blas, work);
      return;
    }
    context.refuse_during_capture(Context::Forbidden::Always);
    double value = 0;
    work.result_on_host = &value;
    submit_blas(context, blas, work);
    context.queues.host_waits(context.stream_at(blas.stream).id);
    *sum = static_cast<float>(value);
  });
}

cublasStatus_t cublasSgemv(cublasHandle_t handle, cublasOperation_t operation, int m, int n,
                           const float* alpha, const float* a, int lda, const float* x, int x_step,
                           const float* beta, float* y, int y_step) {
  return blas_call(__func__, [&](Context& context) {
    const Blas& blas = blas_handles().at(handle);
    require_sizes({m, n}, 3);
    require(x_step != 0 && y_step != 0, cudaErrorInvalidValue, ApiRule::BlasArgument,
            x_step == 0 ? 9 : 12);
    if (operation != CUBLAS_OP_N) std::swap(m, n);
    submit_blas(context, blas,
                {"cublasSgemv", scalar_at(context, blas, alpha, CUDA_R_32F, 5),
                 matrix_at(a, CUDA_R_32F, operation, m, n, lda, 6, 7), vector_at(x, n, x_step, 8),
                 scalar_at(context, blas, beta, CUDA_R_32F, 10), vector_at(y, m, y_step, 11)});
  });
}

cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b,
                           int m, int n, int k, const float* alpha, const float* a, int lda,
                           const float* b, int ldb, const float* beta, float* c, int ldc) {
  return gemm("cublasSgemm", handle, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
              {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F});
}

cublasStatus_t cublasDgemm(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b,
                           int m, int n, int k, const double* alpha, const double* a, int lda,
                           const double* b, int ldb, const double* beta, double* c, int ldc) {
  return gemm("cublasDgemm", handle, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
              {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F});
}

// The type of alpha and beta follows from `compute`. Each type's pedantic form is the next number.
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t on_a, cublasOperation_t on_b,
                            int m, int n, int k, const void* alpha, const void* a,
                            cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                            int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
  GemmTypes types{a_type, b_type,
                  c_type, CUDA_R_32F,
                  1,      size_of(a_type) < 4 || compute >= CUBLAS_COMPUTE_32F_FAST_16F};
  if (compute / 2 == CUBLAS_COMPUTE_16F / 2) types.scalars = CUDA_R_16F;
  if (compute / 2 == CUBLAS_COMPUTE_64F / 2) types.scalars = CUDA_R_64F;
  if (compute / 2 == CUBLAS_COMPUTE_32I / 2) types.scalars = CUDA_R_32I;
  return gemm("cublasGemmEx", handle, on_a, on_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
              types);
}
