// This experiment compares the same tiles and thread orders on 16 banks and on 32. The wavefronts
// are calculated for the loads of the first warp. Nothing is measured on a GPU with 16 banks.
#include <set>

#include "experiment.cuh"

constexpr int kTaps = 17;
constexpr int kOutputs = 8;
constexpr int kRows = 8;

// Returns the word that a thread reads for tap i. If `Transposed`, the tile is laid out as in the
// column pass.
template <bool Transposed>
__host__ __device__ constexpr int word_of(int x, int y, int i, int pitch) {
  return Transposed ? x * pitch + y + i : y * pitch + x + i;
}

template <int Width, int Pitch, bool Transposed>
__global__ void filter(float* out) {
  constexpr int kStep = Transposed ? kRows : Width;
  constexpr int kWords = (Transposed ? Width : kRows) * Pitch;
  __shared__ float tile[kWords];
  const int thread = threadIdx.y * Width + threadIdx.x;
  for (int n = thread; n < kWords; n += Width * kRows) tile[n] = n + blockIdx.x;
  __syncthreads();
  const volatile float* words = tile;  // volatile makes every tap a separate load.
  float sum = 0;
#pragma unroll
  for (int n = 0; n < kOutputs * kTaps; ++n)
    sum +=
        words[word_of<Transposed>(threadIdx.x, threadIdx.y, n / kTaps * kStep + n % kTaps, Pitch)];
  out[blockIdx.x * Width * kRows + thread] = sum;
}

// A GPU serves as many lanes at a time as it has banks.
template <bool Transposed>
int conflict_ways(int banks, int width, int pitch) {
  std::vector<std::set<int>> words(banks);
  size_t most = 0;
  for (int lane = 0; lane < banks; ++lane) {
    const int word = word_of<Transposed>(lane % width, lane / width, 0, pitch);
    words[word % banks].insert(word);
    most = std::max(most, words[word % banks].size());
  }
  return static_cast<int>(most);
}

template <int Width, int Pitch, bool Transposed>
void show(float* out, int threads) {
  std::printf("\n%s, %d wide, pitch %d\t%d\t%d", Transposed ? "columns" : "rows", Width, Pitch,
              conflict_ways<Transposed>(16, Width, Pitch),
              conflict_ways<Transposed>(32, Width, Pitch));
  print_time([&] {
    filter<Width, Pitch, Transposed><<<threads / Width / kRows, dim3(Width, kRows)>>>(out);
  });
}

int main() {
  const int side = simulated() ? 1024 : 6144;
  const int threads = side * side / kOutputs;
  float* out = device_array(threads, [](size_t) { return 0.0F; });
  std::printf("the shared loads of %d×%d\twords on a bank, of 16\tof 32\tµs on 32", side, side);
  show<16, 160, false>(out, threads);
  show<16, 176, false>(out, threads);
  show<32, 320, false>(out, threads);
  show<16, 81, true>(out, threads);
  show<32, 81, true>(out, threads);
  show<32, 80, true>(out, threads);
  std::puts("");
}
