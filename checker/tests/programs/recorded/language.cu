// Calls, recursion, virtual functions, every kind of variable, and printf.
#include <cstdio>

struct Shape {
  __device__ virtual float area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  __device__ explicit Square(float length) : side(length) {}
  __device__ float area() const override { return side * side; }
  float side;
};
struct Circle : Shape {
  __device__ float area() const override { return 3.25F; }
};

struct Mixed {
  char tag;
  double weight;
  short list[5];
};

__device__ int g_counter = 40;
__device__ const char* g_words[] = {"zero", "one", "two"};
__constant__ float c_table[4] = {0.5F, 1.5F, 2.5F};
__managed__ int m_total;

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
__device__ int negated(int n) { return -n; }
__device__ int (*g_functions[])(int) = {twice, negated};

__device__ __noinline__ Mixed changed(Mixed value, int index) {
  value.list[index % 5] += value.tag;
  value.weight /= 3;
  return value;
}

__device__ __noinline__ int sum_of(const int* anywhere, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += anywhere[i];
  return sum;
}

__device__ int chosen(int n) {
  switch (n % 7) {
    case 0:
      return fibonacci(n % 11);
    case 1:
      return g_functions[n % 2](n);
    case 2:
      return static_cast<int>(c_table[n % 4] * 10);
    case 3:
      return g_words[n % 3][1];
    case 4:
      return g_counter;
    case 5:
      return n * n;
    default:
      return 0;
  }
}

__global__ void compute(Mixed given, int* out) {
  extern __shared__ int dynamic[];
  const int n = threadIdx.x;
  int local[9];
  for (int i = 0; i < 9; ++i) local[i] = i * n;
  dynamic[n] = chosen(n);
  __syncthreads();
  Shape* shape = n % 3 == 0 ? static_cast<Shape*>(new Circle) : new Square(n);
  out[n] = sum_of(n % 2 == 0 ? local : dynamic, n % 9) + dynamic[39 - n] +
           changed(given, n).list[2] + static_cast<int>(shape->area());
  delete shape;
  atomicAdd(&m_total, out[n]);
}

__global__ void print(Mixed given) {
  printf("%d|%5u|%-4x|%lld|%c|%s|%.3s|%%\n", -7, 8U, 255, -(1LL << 40), 'q', g_words[2], "abcdef");
  printf("%f|%8.2f|%e|%g|%+05d|%hd|%lu\n", 1.5F, given.weight, 1e-9, 0.1F, 42, given.list[1],
         1UL << 33);
}

int main() {
  constexpr int kThreads = 40;
  const Mixed mixed{3, 9.75, {1, 2, 3, 4, 5}};
  int* out = nullptr;
  cudaMallocManaged(&out, kThreads * sizeof(int));
  compute<<<1, kThreads, kThreads * sizeof(int)>>>(mixed, out);
  print<<<1, 1>>>(mixed);
  std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < kThreads; ++i) std::printf("%d ", out[i]);
  std::printf("= %d\n", m_total);
}
