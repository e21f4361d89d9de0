// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include <memory>

#include "problem.hpp"

namespace {

cudaTextureDesc description;

void destroy_texture(const cudaTextureObject_t* texture) {
  if (*texture != 0) cudaDestroyTextureObject(*texture);
  delete texture;
}

void call_prepare(const warplab::Arguments& arguments) {
  const auto pixels = arguments.image<const uchar4>(0);
  description = prepare(pixels.width, pixels.height);
}

std::function<void()> bind_launch(const warplab::Arguments& arguments) {
  const auto pixels = arguments.image<uchar4>(0);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {pixels.data, cudaCreateChannelDesc<uchar4>(),
                          static_cast<size_t>(pixels.width), static_cast<size_t>(pixels.height),
                          static_cast<size_t>(pixels.pitch)};
  const std::shared_ptr<cudaTextureObject_t> texture(new cudaTextureObject_t{}, destroy_texture);
  // The runner reports a description that CUDA refuses.
  if (cudaCreateTextureObject(texture.get(), &resource, &description, nullptr) != cudaSuccess)
    return [] {};
  return [=] {
    launch({*texture, pixels}, arguments.image<const float>(1), arguments.image<const float>(2),
           arguments.image<uchar3>(3));
  };
}

}  // namespace

const warplab::Driver warplab_driver{call_prepare, bind_launch};
