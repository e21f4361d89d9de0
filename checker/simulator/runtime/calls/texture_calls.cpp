// Arrays and texture objects.
#include "simulator/runtime/context.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

void set_format(Texture& texture, const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone) stop_unsupported(Feature::Kind::CompressedTexels);
  const bool two = format.y == format.x && format.z == 0 && format.w == 0;
  const bool four = format.y == format.x && format.z == format.x && format.w == format.x;
  const bool one = format.y == 0 && format.z == 0 && format.w == 0;
  const bool sized =
      format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require((one || two || four) && sized && format.f != cudaChannelFormatKindNone,
          cudaErrorInvalidChannelDescriptor, ApiRule::TexelFormat);
  texture.format = static_cast<Texture::Format>(format.f);
  texture.channel_size = format.x / 8;
  texture.channels = 1 + (two ? 1 : 0) + (four ? 3 : 0);
}

void create_array(Context& context, cudaArray_t* handle, const cudaChannelFormatDesc& format,
                  const cudaExtent& extent, unsigned flags) {
  if ((flags & cudaArrayCubemap) != 0) stop_unsupported(Feature::Kind::CubeMaps);
  Texture checked;
  set_format(checked, format);
  const bool layered = (flags & cudaArrayLayered) != 0;
  const bool volume = extent.depth > 0 && !layered;
  const DeviceSpec& spec = context.device.spec;
  const size_t side = spec.texture_volume_side;
  const size_t widest = volume ? side : spec.texture_width;
  const size_t tallest = volume ? side : spec.texture_height;
  require(extent.width > 0 && extent.width <= widest && extent.height <= tallest &&
              extent.depth <= side && (extent.height > 0 || !volume),
          cudaErrorInvalidValue, ApiRule::ArraySize, extent.width, extent.height, extent.depth);
  Array array{nullptr, format, extent, flags};
  array.memory = &context.allocate(array.pitch() * array.rows() * std::max<size_t>(extent.depth, 1),
                                   Region::Kind::Array);
  result(handle) = context.arrays.add(array);
}

void place_in_memory(Context& context, Texture& texture, const void* pointer, size_t width,
                     size_t height, size_t pitch) {
  texture.address = bit_cast<uint64_t>(pointer);
  texture.extent = {static_cast<int>(width), static_cast<int>(height), 1};
  texture.pitch = pitch;
  const size_t row = width * texture.texel_size();
  const Region* region = context.device.memory.find(texture.address);
  require(region != nullptr, cudaErrorInvalidValue, ApiRule::TextureNotOnDevice);
  const uint64_t alignment = context.device.spec.texture_alignment;
  require(texture.address % alignment == 0, cudaErrorInvalidValue, ApiRule::TextureAlignment,
          alignment);
  require(width > 0 && height > 0 && row <= pitch, cudaErrorInvalidValue, ApiRule::TextureWidth);
  require(region->holds(texture.address, (height - 1) * pitch + row), cudaErrorInvalidValue,
          ApiRule::TexturePastAllocation, region->size);
}

void set_resource(Context& context, Texture& texture, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) {
    const Array& array = context.arrays.at(resource.res.array.array);
    set_format(texture, array.format);
    place_in_memory(context, texture, bit_cast<void*>(array.memory->base), array.extent.width,
                    array.rows(), array.pitch());
    texture.extent[2] = std::max(static_cast<int>(array.extent.depth), 1);
  } else if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    set_format(texture, linear.desc);
    place_in_memory(context, texture, linear.devPtr, linear.sizeInBytes / texture.texel_size(), 1,
                    linear.sizeInBytes);
    texture.is_buffer = true;
  } else {
    require(resource.resType == cudaResourceTypePitch2D, cudaErrorInvalidValue,
            ApiRule::ResourceType);
    const auto& plane = resource.res.pitch2D;
    set_format(texture, plane.desc);
    const uint64_t alignment = context.device.spec.texture_pitch_alignment;
    require(plane.pitchInBytes % alignment == 0, cudaErrorInvalidValue, ApiRule::TexturePitch,
            plane.pitchInBytes, alignment);
    place_in_memory(context, texture, plane.devPtr, plane.width, plane.height, plane.pitchInBytes);
  }
}

void set_sampling(Texture& texture, const cudaTextureDesc& description) {
  if (description.sRGB != 0) stop_unsupported(Feature::Kind::SrgbTextures);
  const bool integers = texture.format != Texture::Format::Float;
  texture.filtered = description.filterMode == cudaFilterModeLinear && !texture.is_buffer;
  texture.normalised_coordinates = description.normalizedCoords != 0;
  const bool normalise = description.readMode == cudaReadModeNormalizedFloat;
  texture.normalised_values = normalise && integers && texture.channel_size < 4;
  require(!texture.filtered || !integers || texture.normalised_values,
          cudaErrorInvalidFilterSetting, ApiRule::FilterNeedsFloats);
  require(!normalise || texture.channel_size < 4, cudaErrorInvalidNormSetting,
          ApiRule::NormalizedReadMode);
  for (size_t axis = 0; axis < 3; ++axis)
    texture.edge[axis] = static_cast<Texture::Edge>(description.addressMode[axis] % 4);
  std::copy_n(description.borderColor, 4, texture.border.begin());
}

const std::pair<cudaResourceDesc, cudaTextureDesc>& description_of(Context& context,
                                                                   cudaTextureObject_t object) {
  require(context.device.textures.count(object) > 0, cudaErrorInvalidValue, ApiRule::NotATexture);
  return context.texture_descriptions.at(object);
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return call(__func__, [&](Context& context) {
    create_array(context, array, result(format), {width, height, 0}, flags);
  });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return call(__func__, [&](Context& context) {
    create_array(context, array, result(format), extent, flags);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return call(__func__, [&](Context& context) {
    context.synchronise();
    if (array == nullptr) return;
    context.release(*context.arrays.at(array).memory);
    context.arrays.remove(array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return call(__func__, [&](Context& context) {
    const Array& array = context.arrays.at(handle);
    if (format != nullptr) *format = array.format;
    if (extent != nullptr) *extent = array.extent;
    if (flags != nullptr) *flags = array.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return cudaArrayGetInfo(format, nullptr, nullptr, const_cast<cudaArray_t>(array));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* description,
                                    const cudaResourceViewDesc* view) {
  if (view != nullptr) stop_unsupported(Feature::Kind::ResourceViews);
  return call(__func__, [&](Context& context) {
    require(resource != nullptr && description != nullptr, cudaErrorInvalidValue,
            ApiRule::MissingDescription);
    Texture texture;
    set_resource(context, texture, *resource);
    set_sampling(texture, *description);
    result(object) = context.texture_descriptions.size() + 1;
    context.device.textures[*object] = texture;
    context.recorder.add({Operation::Kind::CreateTexture, *object}, bytes_of(&texture));
    context.texture_descriptions[*object] = {*resource, *description};
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return call(__func__, [&](Context& context) {
    context.recorder.add({Operation::Kind::DestroyTexture, object});
    context.device.textures.erase(object);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return call(__func__,
              [&](Context& context) { result(resource) = description_of(context, object).first; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* description,
                                            cudaTextureObject_t object) {
  return call(__func__, [&](Context& context) {
    result(description) = description_of(context, object).second;
  });
}
