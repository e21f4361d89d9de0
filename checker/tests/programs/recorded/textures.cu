// Textures of one to three dimensions, over each kind of memory, in every mode. A filtered sample
// may be off by one part in 4096 of the texels' range.
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kPoints = 24;
constexpr unsigned kSize[3] = {13, 7, 5};

enum class Memory : uint8_t { Linear, Pitched, Array1, Array2, Array3, Layered, Gathered };

float next_unit() {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return static_cast<float>(state >> 8U) / (1 << 24);
}

template <class Result>
__global__ void sample(cudaTextureObject_t texture, Memory memory, const float3* points,
                       float* out) {
  const float3 p = points[threadIdx.x];
  Result value{};
  if (memory == Memory::Linear) value = tex1Dfetch<Result>(texture, static_cast<int>(p.x));
  if (memory == Memory::Array1) value = tex1D<Result>(texture, p.x);
  if (memory == Memory::Pitched || memory == Memory::Array2)
    value = tex2D<Result>(texture, p.x, p.y);
  if (memory == Memory::Array3) value = tex3D<Result>(texture, p.x, p.y, p.z);
  if (memory == Memory::Layered) value = tex2DLayered<Result>(texture, p.x, p.y, threadIdx.x % 7);
  if (memory == Memory::Gathered) value = tex2Dgather<Result>(texture, p.x, p.y, 1);
  out[threadIdx.x] = threadIdx.x % 2 == 0 ? value.x : value.w;
}

template <class Channel>
cudaResourceDesc make_resource(Memory memory, cudaChannelFormatDesc format, float low, float high) {
  std::vector<Channel> texels(size_t{4} * kSize[0] * kSize[1] * kSize[2]);
  for (Channel& channel : texels) channel = static_cast<Channel>(low + (high - low) * next_unit());
  const size_t row = 4 * sizeof(Channel) * kSize[0];
  cudaResourceDesc resource{};
  if (memory <= Memory::Pitched) {
    void* data = nullptr;
    size_t pitch = 0;
    cudaMallocPitch(&data, &pitch, row, kSize[1]);
    cudaMemcpy2D(data, pitch, texels.data(), row, row, kSize[1], cudaMemcpyHostToDevice);
    resource.resType = memory == Memory::Linear ? cudaResourceTypeLinear : cudaResourceTypePitch2D;
    if (memory == Memory::Linear) resource.res.linear = {data, format, row};
    if (memory == Memory::Pitched) resource.res.pitch2D = {data, format, kSize[0], kSize[1], pitch};
    return resource;
  }
  const bool deep = memory == Memory::Array3 || memory == Memory::Layered;
  const cudaExtent extent =
      make_cudaExtent(kSize[0], memory == Memory::Array1 ? 0 : kSize[1], deep ? kSize[2] : 0);
  const unsigned gathers = memory == Memory::Gathered ? cudaArrayTextureGather : 0;
  cudaMalloc3DArray(&resource.res.array.array, &format, extent,
                    memory == Memory::Layered ? cudaArrayLayered : gathers);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {texels.data(), row, kSize[0], kSize[1]};
  copy.dstArray = resource.res.array.array;
  copy.extent =
      make_cudaExtent(kSize[0], memory == Memory::Array1 ? 1 : kSize[1], deep ? kSize[2] : 1);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return resource;
}

template <class Result>
void print_samples(const cudaResourceDesc& resource, const cudaTextureDesc& how, Memory memory,
                   float range) {
  static float3* points = nullptr;
  static float* out = nullptr;
  if (points == nullptr) cudaMallocManaged(&points, kPoints * sizeof *points);
  if (out == nullptr) cudaMallocManaged(&out, kPoints * sizeof *out);
  const auto along = [&](int axis) {
    return (2.5F * next_unit() - 0.75F) * (how.normalizedCoords != 0 ? 1 : kSize[axis]);
  };
  for (int i = 0; i < kPoints; ++i) points[i] = {along(0), along(1), along(2)};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  sample<Result><<<1, kPoints>>>(texture, memory, points, out);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
  std::printf("\t~ 0 %g", how.filterMode == cudaFilterModeLinear ? range / 4096 : 0);
  for (int i = 0; i < kPoints; ++i) std::printf(" %.6g", out[i]);
  std::puts("");
}

template <class Channel, class Texel, class Result>
void every_mode(const char* name, float low, float high) {
  constexpr bool kGivesFloats = std::is_same_v<Result, float4>;
  constexpr bool kNormalised = kGivesFloats && !std::is_same_v<Channel, float>;
  for (int kind = 0; kind <= static_cast<int>(Memory::Gathered); ++kind) {
    const auto memory = static_cast<Memory>(kind);
    const cudaResourceDesc resource =
        make_resource<Channel>(memory, cudaCreateChannelDesc<Texel>(), low, high);
    for (int mode = 0; mode < (memory == Memory::Linear ? 1 : kGivesFloats ? 12 : 6); ++mode) {
      cudaTextureDesc how{};
      how.normalizedCoords = mode % 6 >= 2 ? 1 : 0;
      for (cudaTextureAddressMode& edge : how.addressMode)
        edge = static_cast<cudaTextureAddressMode>(mode % 6 < 2 ? 1 + mode % 2 * 2 : mode % 6 - 2);
      how.filterMode = mode >= 6 ? cudaFilterModeLinear : cudaFilterModePoint;
      how.readMode = kNormalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
      std::printf("%s, memory %d, mode %d", name, kind, mode);
      print_samples<Result>(resource, how, memory, kNormalised ? (low < 0 ? 2 : 1) : high - low);
    }
  }
}

int main() {
  every_mode<float, float4, float4>("floats", -50, 50);
  every_mode<uint8_t, uchar4, float4>("bytes as floats", 0, 255);
  every_mode<int16_t, short4, float4>("shorts as floats", -32768, 32767);
  every_mode<int8_t, char4, char4>("signed bytes", -128, 127);
  std::puts(cudaGetErrorName(cudaGetLastError()));
}
