// The calls that nvcc writes into a program, which no public header declares.
#include "simulator/runtime/context.hpp"

using namespace warplab::sim;

namespace {

struct FatBinaryWrapper {
  int magic;
  int version;
  const void* image;
};

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared;
  cudaStream_t stream;
};

// A stack, since the arguments of one launch may make another.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): dim3 only lacks noexcept
thread_local std::array<Configuration, 16> configurations;
thread_local size_t depth = 0;

void with_modules(const std::function<void(Modules&)>& work) {
  call_despite_faults("", [&](Context& context) { work(context.modules); });
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

Image* __cudaRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  Image* image = nullptr;
  with_modules([&](Modules& modules) { image = &modules.add_image(wrapper->image); });
  return image;
}

void __cudaRegisterFatBinaryEnd(Image* /*image*/) {}
void __cudaUnregisterFatBinary(Image* /*image*/) {}

void __cudaRegisterFunction(Image* image, const void* host_function, const char* name) {
  with_modules([&](Modules& modules) { modules.add_kernel(host_function, *image, name); });
}

void __cudaRegisterVar(Image* image, const void* host_variable, const char* name) {
  with_modules([&](Modules& modules) { modules.add_variable(host_variable, *image, name); });
}

void __cudaRegisterManagedVar(Image* image, void** host_pointer, const char* name) {
  with_modules([&](Modules& modules) { modules.add_managed_variable(host_pointer, *image, name); });
}

char __cudaInitModule(Image* /*image*/) {
  with_modules([](Modules& modules) { modules.load(); });
  return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  configurations[depth++ % configurations.size()] = {grid, block, shared, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared,
                                       cudaStream_t* stream) {
  if (depth == 0) return cudaErrorMissingConfiguration;
  const Configuration& top = configurations[--depth % configurations.size()];
  std::tie(*grid, *block, *shared, *stream) = std::tie(top.grid, top.block, top.shared, top.stream);
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** kernel, const void* host_function) {
  *kernel = host_function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
