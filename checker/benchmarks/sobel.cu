// A naive Sobel over a square image, whose side is the argument. sobel.cl is the same in OpenCL.
#include <cstdlib>

__constant__ int c_mask[9] = {-1, 0, 1, -2, 0, 2, -1, 0, 1};

__global__ void sobel(const unsigned char* in, unsigned char* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  int sum = 0;
  for (int j = -1; j <= 1; ++j) {
    for (int i = -1; i <= 1; ++i) {
      if (x + i >= 0 && x + i < side && y + j >= 0 && y + j < side) {
        sum += c_mask[3 * j + i + 4] * in[(y + j) * side + x + i];
      }
    }
  }
  out[y * side + x] = min(abs(sum), 255);
}

int main(int argc, char** argv) {
  const size_t side = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 256;
  unsigned char* in = nullptr;
  unsigned char* out = nullptr;
  cudaMalloc(&in, side * side);
  cudaMalloc(&out, side * side);
  cudaMemset(in, 7, side * side);
  sobel<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(in, out, static_cast<int>(side));
  return cudaDeviceSynchronize();
}
