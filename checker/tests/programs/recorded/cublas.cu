// The cuBLAS calls that the simulator supports. The data are small whole numbers, so that every
// order of additions gives the same result.
#include <cublas_v2.h>

#include <cstdio>
#include <vector>

#define SHOW(call) std::printf("%s\t%d\n", #call, static_cast<int>(call))

constexpr int kCount = 2048;

template <class T>
T* numbers(int seed) {
  std::vector<T> values;
  values.reserve(kCount);
  for (int i = 0; i < kCount; ++i)
    values.push_back(static_cast<T>(static_cast<float>((i * i + seed * i) % 7 - 3)));
  T* array = nullptr;
  cudaMalloc(&array, kCount * sizeof(T));
  cublasSetVector(kCount, sizeof(T), values.data(), 1, array, 1);
  return array;
}

template <class T>
void show_sum(const T* array) {
  std::vector<T> values(kCount);
  cublasGetMatrix(32, kCount / 32, sizeof(T), array, 32, values.data(), 32);
  double sum = 0;
  for (int i = 0; i < kCount; ++i)
    sum += (i % 101 + 1) * static_cast<double>(static_cast<float>(values[i]));
  std::printf("weighted sum\t%.0f\n", sum);
}

template <class In, class Out, class Scalar>
void mixed(cublasHandle_t handle, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  const auto one = static_cast<Scalar>(1.0F);
  Out* c = numbers<Out>(3);
  SHOW(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 8, 12, 16, &one, numbers<In>(1), in, 16,
                    numbers<In>(2), in, 32, &one, c, out, 8, compute, CUBLAS_GEMM_DEFAULT));
  show_sum(c);
}

int main() {
  cublasHandle_t handle = nullptr;
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  SHOW(cublasCreate(&handle));
  SHOW(cublasSetStream(handle, stream));
  const float* a = numbers<float>(1);
  const float* b = numbers<float>(2);
  auto* c = numbers<float>(3);
  const float two = 2;
  const float less = -1;
  for (const cublasOperation_t on_a : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    for (const cublasOperation_t on_b : {CUBLAS_OP_N, CUBLAS_OP_T}) {
      SHOW(cublasSgemm(handle, on_a, on_b, 13, 7, 19, &two, a, 20, b, 21, &less, c, 15));
      show_sum(c);
    }
    SHOW(cublasSgemv(handle, on_a, 13, 7, &two, a, 20, b, 2, &less, c, -3));
    show_sum(c);
  }
  SHOW(cublasSaxpy(handle, 100, &two, a, -2, c, 3));
  show_sum(c);
  float dot = 0;
  SHOW(cublasSdot(handle, 300, a, 1, b, 5, &dot));
  std::printf("dot product\t%.0f\n", dot);

  const double three = 3;
  const double zero = 0;
  auto* wide = numbers<double>(3);
  SHOW(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 5, 6, 7, &three, numbers<double>(1), 5,
                   numbers<double>(2), 6, &zero, wide, 5));
  show_sum(wide);
  mixed<half, float, float>(handle, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<half, half, half>(handle, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<signed char, int, int>(handle, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);

  SHOW(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  SHOW(cublasSdot(handle, 300, a, 1, b, 1, c));
  SHOW(cublasSaxpy(handle, 50, c, a, 1, c + 1, 1));
  show_sum(c);
  SHOW(cublasDestroy(handle));
}
