// A cause of slowness in each case, in kernels that no lab has. "// cause: KIND" marks its line.
#include "cases.cuh"

constexpr int kSize = 1 << 19;

__constant__ float c_table[32];

__global__ void down_columns(const float* in, float* out) {
  out[id() % 1024 * 512 + id() / 1024] = in[id()];  // cause: uncoalesced
}

__global__ void one_bank(const float* in, float* out) {
  __shared__ float tile[256][32];
  for (int i = 0; i < 32; ++i)
    tile[threadIdx.x][(i + blockIdx.x) % 32] = in[id()] + i;  // cause: bank-conflicts
  __syncthreads();
  out[id()] = tile[threadIdx.x / 32][threadIdx.x % 32];
}

__global__ void in_double(const float* in, float* out) {
  float value = in[id()];
  for (int i = 0; i < 16; ++i) value = value * 0.3 + 1;  // cause: double-precision
  out[id()] = value;
}

__global__ void table_by_lane(const float* in, float* out) {
  float sum = in[id()];
  for (unsigned i = 0; i < 4; ++i)
    sum += c_table[(threadIdx.x + i) % 32];  // cause: constant-replays
  out[id()] = sum;
}

__global__ void indexed_array(const float* in, float* out) {
  float own[32];
  for (int i = 0; i < 32; ++i) own[i] = in[id()] + i;  // cause: local-memory
  out[id()] = own[id() % 32];
}

__global__ void lanes_take_turns(const float* in, float* out) {
  float value = in[id()];
  const unsigned turns = threadIdx.x % 32 == 0 ? 400 : 1;
  for (unsigned i = 0; i < turns; ++i) value = value * value + 1;  // cause: idle-lanes
  out[id()] = value;
}

__global__ void one_total(const float* in, float* out) {
  atomicAdd(out, in[id()]);  // cause: atomics
}

__global__ void by_bytes(const float* in, float* out) {
  const auto* from = reinterpret_cast<const char*>(in);
  reinterpret_cast<char*>(out)[id()] = from[id()];  // cause: narrow-accesses
}

__global__ void one_block(const float* in, float* out) {
  for (int i = id(); i < kSize; i += blockDim.x) out[i] = in[i];  // cause: low-occupancy
}

__global__ void mostly_idle(const float* in, float* out) {  // cause: idle-blocks
  if (id() < kSize / 4) out[id()] = in[id()];
}

__global__ void through_a_texture(cudaTextureObject_t texture, float* out) {
  float sum = 0;
  for (int i = 0; i < 17; ++i) sum += tex1Dfetch<float>(texture, id() + i);  // cause: texture-rate
  out[id()] = sum;
}

__global__ void empty_if(const float* in, float* out) {
  out[id()] = -1;
  if (in[id()] >= 0.05F) {  // cause: deleted-loads
    [[maybe_unused]] const int nothing = 0;
  }
}

int main(int argc, char** argv) {
  float* in = nullptr;
  float* out = nullptr;
  for (float** array : {&in, &out}) {
    cudaMalloc(array, kSize * sizeof(float));
    cudaMemset(*array, 0, kSize * sizeof(float));
  }
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {in, cudaCreateChannelDesc<float>(), kSize * sizeof(float)};
  const cudaTextureDesc how{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);

  std::vector<Case> cases;
  const auto add = [&](auto kernel, auto source, int blocks) {
    cases.emplace_back([=](int* /*in*/, int* /*out*/) {
      kernel<<<blocks, 256>>>(source, out);
      return true;
    });
  };
  for (const auto kernel : {down_columns, one_bank, in_double, table_by_lane, indexed_array,
                            lanes_take_turns, one_total, by_bytes, empty_if})
    add(kernel, in, kSize / 256);
  add(one_block, in, 1);
  add(mostly_idle, in, kSize / 32);
  add(through_a_texture, texture, kSize / 256);
  return run_one_of(cases, argc, argv);
}
