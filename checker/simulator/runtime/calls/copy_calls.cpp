// Every copy and fill is one of a box: rows of bytes, in slices.
#include "simulator/runtime/calls/tasks.hpp"

using namespace warplab;
using namespace warplab::sim;

namespace {

struct End {
  uint64_t address;
  size_t pitch = 0;
  size_t rows = 0;  // in a slice
  bool in_array = false;
  Region* region = nullptr;  // null for ordinary host memory

  uint64_t offset_of(size_t y, size_t z) const { return (z * rows + y) * pitch; }
  uint64_t within(uint64_t offset) const { return address - region->base + offset; }
  Bytes bytes(size_t y, size_t z) const {
    const uint64_t offset = offset_of(y, z);
    return {
        region != nullptr ? region->data + within(offset) : bit_cast<uint8_t*>(address + offset),
        region};
  }
  bool is_on_host() const { return !bytes(0, 0).on_device(); }
  bool is_managed() const { return region != nullptr && region->kind == Region::Kind::Managed; }
};

End pitched(const void* pointer, size_t pitch = 0) { return {bit_cast<uint64_t>(pointer), pitch}; }

bool is_empty(const cudaExtent& box) { return box.width == 0 || box.height == 0 || box.depth == 0; }

// Fills in the end's region. `on_device` says that the direction of the copy puts it there.
void locate(Context& context, End& end, const cudaExtent& box, CopySide side, bool on_device) {
  const auto fail = [&](cudaError_t code, ApiRule rule, std::vector<uint64_t> numbers = {}) {
    throw CallFailure{code, finding::FailedCall{"", "", rule, std::move(numbers), side}};
  };
  if (end.address == 0) fail(cudaErrorInvalidValue, ApiRule::NullPointer);
  if (box.height * box.depth > 1 && box.width > end.pitch)
    fail(cudaErrorInvalidPitchValue, ApiRule::PitchBelowWidth, {end.pitch, box.width});
  GlobalMemory& memory = context.device.memory;
  end.region = memory.find(end.address);
  if (end.region == nullptr) {
    const Region* near = memory.nearest(end.address);
    if (near != nullptr && !near->host_can_reach())
      fail(cudaErrorInvalidValue, near->freed ? ApiRule::Freed : ApiRule::OutsideAllocation);
    if (on_device) fail(cudaErrorInvalidValue, ApiRule::NotDeviceMemory);
    return;
  }
  const uint64_t reach = end.offset_of(box.height - 1, box.depth - 1) + box.width;
  if (reach < box.width || !end.region->holds(end.address, reach))
    fail(cudaErrorInvalidValue, ApiRule::PastAllocation, {reach, end.region->size - end.within(0)});
}

template <class Work>
void for_rows(const cudaExtent& box, Work work) {
  for (size_t z = 0; z < box.depth; ++z) {
    for (size_t y = 0; y < box.height; ++y) work(y, z);
  }
}

// When the host waits for a copy or a fill. The rules are those of the runtime's page "API
// synchronization behavior".
enum class Waits : uint8_t {
  Never,
  BeforeItStarts,  // in the calls that take no stream
  UntilItEnds,     // likewise
  Always,
};

struct Transfer {
  Task task;
  Waits waits = Waits::Never;
};

Waits waits_for_copy(const End& to, const End& from) {
  const bool within_host =
      to.is_on_host() && from.is_on_host() && !to.is_managed() && !from.is_managed();
  if (to.region == nullptr || within_host) return Waits::Always;
  if (to.is_on_host()) return Waits::UntilItEnds;
  // A copy from pageable memory has read its source on return, but may not have reached the device.
  if (from.region == nullptr) return Waits::BeforeItStarts;
  return from.is_on_host() ? Waits::UntilItEnds : Waits::Never;
}

Transfer copy(Context& context, End to, End from, const cudaExtent& box, cudaMemcpyKind kind) {
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection, ApiRule::UnknownDirection);
  if (is_empty(box)) return {};
  const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  require(
      kind == cudaMemcpyDefault || ((to_device || !to.in_array) && (from_device || !from.in_array)),
      cudaErrorInvalidMemcpyDirection, ApiRule::WrongDirection);
  const auto locate_both = [=](Context& now, End& target, End& source) {
    locate(now, target, box, CopySide::Target, to_device);
    locate(now, source, box, CopySide::Source, from_device);
  };
  locate_both(context, to, from);
  context.limit_transfer(box.width * box.height * box.depth);
  // A graph may run it after its memory has been freed, so the ends are found again.
  const auto run = [=](Context& later) mutable {
    locate_both(later, to, from);
    for_rows(box,
             [&](size_t y, size_t z) { later.copy(to.bytes(y, z), from.bytes(y, z), box.width); });
  };
  return {{Work::Copy, run}, waits_for_copy(to, from)};
}

// `pattern` has the bytes of one element.
Transfer fill(Context& context, End to, std::vector<uint8_t> pattern, const cudaExtent& box) {
  if (is_empty(box)) return {};
  require(box.height * box.depth == 1 || box.width <= to.pitch, cudaErrorInvalidValue,
          ApiRule::FillPitchBelowWidth);
  locate(context, to, box, CopySide::Target, true);
  context.limit_transfer(box.width * box.height * box.depth);
  const auto run = [=, pattern = std::move(pattern)](Context& later) mutable {
    locate(later, to, box, CopySide::Target, true);
    std::vector<uint8_t> row(pattern.size() > 1 ? box.width : 0);
    for (size_t i = 0; i < row.size(); ++i) row[i] = pattern[i % pattern.size()];
    for_rows(box, [&](size_t y, size_t z) {
      row.empty() ? later.fill(to.bytes(y, z), pattern[0], box.width)
                  : later.copy(to.bytes(y, z), {row.data()}, box.width);
    });
  };
  return {{Work::Memset, run}, to.is_on_host() ? Waits::UntilItEnds : Waits::Never};
}

// None for the calls that take no stream.
using Queue = std::optional<cudaStream_t>;

cudaError_t transfer(const char* name, Queue queue, const std::function<Transfer(Context&)>& make) {
  return call(name, [&](Context& context) {
    const Stream& stream = context.stream_at(queue.value_or(nullptr));
    Transfer work = make(context);
    if (stream.captured.is_active() || (queue && work.waits != Waits::Always))
      work.waits = Waits::Never;
    if (work.waits == Waits::BeforeItStarts) context.queues.host_waits(stream.id);
    if (work.waits != Waits::Never) context.after_wait();
    context.submit(queue.value_or(nullptr), std::move(work.task));
    if (work.waits >= Waits::UntilItEnds) context.queues.host_waits(stream.id);
  });
}

cudaError_t copy_plane(const char* name, Queue queue, const End& to, const End& from, size_t width,
                       size_t height, cudaMemcpyKind kind) {
  return transfer(name, queue, [&](Context& context) {
    return copy(context, to, from, {width, height, 1}, kind);
  });
}

cudaError_t fill(const char* name, Queue queue, const End& to, int value, const cudaExtent& box) {
  return transfer(name, queue, [&](Context& context) {
    Transfer work = fill(context, to, {static_cast<uint8_t>(value)}, box);
    if (Region* region = is_empty(box) ? nullptr : context.device.memory.find(to.address)) {
      const uint64_t offset = to.address - region->base;
      context.queues.memset_check.note_fill(*region, {offset, offset + box.width}, value,
                                            work.task.call);
    }
    return work;
  });
}

Region& symbol_at(Context& context, const void* symbol) {
  Region* region = context.modules.variable(symbol);
  require(region != nullptr, cudaErrorInvalidSymbol, ApiRule::NotASymbol);
  return *region;
}

cudaError_t copy_symbol(const char* name, Queue queue, const void* symbol, CopySide side,
                        const void* other, size_t size, size_t offset, cudaMemcpyKind kind) {
  return transfer(name, queue, [&](Context& context) {
    const Region& region = symbol_at(context, symbol);
    if (!region.holds(region.base + offset, size)) {
      finding::FailedCall mistake{"", "", ApiRule::PastSymbol, {offset + size, region.size}};
      mistake.symbol = region.name.name;
      throw CallFailure{cudaErrorInvalidValue, mistake};
    }
    const bool to_symbol = side == CopySide::Target;
    const End variable{region.base + offset, 0, 0, true};
    return copy(context, to_symbol ? variable : pitched(other),
                to_symbol ? pitched(other) : variable, {size, 1, 1}, kind);
  });
}

// `at.x` is in bytes. A box of one row may run on into the next ones, as in cudaMemcpyToArray.
End in_array(Context& context, cudaArray_const_t handle, const cudaPos& at, const cudaExtent& box,
             bool runs_on = false) {
  const Array& array = context.arrays.at(const_cast<cudaArray_t>(handle));
  require(runs_on || (at.x + box.width <= array.pitch() && at.y + box.height <= array.rows()),
          cudaErrorInvalidValue, ApiRule::PastArray, array.rows(), array.pitch());
  return {array.memory->base + (at.z * array.rows() + at.y) * array.pitch() + at.x, array.pitch(),
          array.rows(), true};
}

End in_volume(const cudaPitchedPtr& volume, const cudaPos& at = {}) {
  return {bit_cast<uint64_t>(volume.ptr) + (at.z * volume.ysize + at.y) * volume.pitch + at.x,
          volume.pitch, volume.ysize};
}

cudaError_t copy_array(const char* name, Queue queue, cudaArray_const_t array, CopySide side,
                       const cudaPos& at, const End& other, const cudaExtent& box,
                       cudaMemcpyKind kind) {
  return transfer(name, queue, [&](Context& context) {
    const bool to_array = side == CopySide::Target;
    const End own = in_array(context, array, at, box, other.pitch == 0);
    return copy(context, to_array ? own : other, to_array ? other : own, box, kind);
  });
}

// Where an array takes part, widths and its own position are in texels.
Transfer copy(Context& context, const cudaMemcpy3DParms& p) {
  cudaArray_t array = p.dstArray != nullptr ? p.dstArray : p.srcArray;
  const size_t unit = array != nullptr ? context.arrays.at(array).texel_size() : 1;
  const cudaExtent box{p.extent.width * unit, p.extent.height, p.extent.depth};
  const auto end = [&](cudaArray_t own, const cudaPitchedPtr& volume, const cudaPos& at) {
    require((own == nullptr) != (volume.ptr == nullptr), cudaErrorInvalidValue,
            ApiRule::ArrayOrPointer);
    return own != nullptr ? in_array(context, own, {at.x * unit, at.y, at.z}, box)
                          : in_volume(volume, at);
  };
  return copy(context, end(p.dstArray, p.dstPtr, p.dstPos), end(p.srcArray, p.srcPtr, p.srcPos),
              box, p.kind);
}

cudaError_t copy_volume(const char* name, Queue queue, const cudaMemcpy3DParms& p) {
  return transfer(name, queue, [&](Context& context) { return copy(context, p); });
}

}  // namespace

Task warplab::sim::copy_task(Context& context, const cudaMemcpy3DParms& parameters) {
  return copy(context, parameters).task;
}

Task warplab::sim::copy_task(Context& context, void* to, const void* from, size_t size,
                             cudaMemcpyKind kind) {
  return copy(context, pitched(to), pitched(from), {size, 1, 1}, kind).task;
}

Task warplab::sim::fill_task(Context& context, const cudaMemsetParams& parameters) {
  const size_t size = parameters.elementSize;
  require(size == 1 || size == 2 || size == 4, cudaErrorInvalidValue, ApiRule::WrongNode);
  const auto* value = reinterpret_cast<const uint8_t*>(&parameters.value);
  return fill(context, pitched(parameters.dst, parameters.pitch), {value, value + size},
              {parameters.width * size, parameters.height, 1})
      .task;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy_plane(__func__, {}, pitched(to), pitched(from), size, 1, kind);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_plane(__func__, stream, pitched(to), pitched(from), size, 1, kind);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_plane(__func__, {}, pitched(to, to_pitch), pitched(from, from_pitch), width, height,
                    kind);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_plane(__func__, stream, pitched(to, to_pitch), pitched(from, from_pitch), width,
                    height, kind);
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* p) { return copy_volume(__func__, {}, *p); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* p, cudaStream_t stream) {
  return copy_volume(__func__, stream, *p);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(__func__, {}, symbol, CopySide::Target, from, size, offset, kind);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, stream, symbol, CopySide::Target, from, size, offset, kind);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(__func__, {}, symbol, CopySide::Source, to, size, offset, kind);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(__func__, stream, symbol, CopySide::Source, to, size, offset, kind);
}
cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return call(__func__, [&](Context& context) {
    result(address) = bit_cast<void*>(symbol_at(context, symbol).base);
  });
}
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return call(__func__, [&](Context& context) { result(size) = symbol_at(context, symbol).size; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t size,
                              cudaMemcpyKind kind) {
  return copy_array(__func__, {}, to, CopySide::Target, {x, y, 0}, pitched(from), {size, 1, 1},
                    kind);
}
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t size,
                                cudaMemcpyKind kind) {
  return copy_array(__func__, {}, from, CopySide::Source, {x, y, 0}, pitched(to), {size, 1, 1},
                    kind);
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array(__func__, {}, to, CopySide::Target, {x, y, 0}, pitched(from, pitch),
                    {width, height, 1}, kind);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_array(__func__, stream, to, CopySide::Target, {x, y, 0}, pitched(from, pitch),
                    {width, height, 1}, kind);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array(__func__, {}, from, CopySide::Source, {x, y, 0}, pitched(to, pitch),
                    {width, height, 1}, kind);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_array(__func__, stream, from, CopySide::Source, {x, y, 0}, pitched(to, pitch),
                    {width, height, 1}, kind);
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return fill(__func__, {}, pitched(to), value, {size, 1, 1});
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return fill(__func__, stream, pitched(to), value, {size, 1, 1});
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {}, pitched(to, pitch), value, {width, height, 1});
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(__func__, stream, pitched(to, pitch), value, {width, height, 1});
}
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent box) {
  return fill(__func__, {}, in_volume(to), value, box);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent box, cudaStream_t stream) {
  return fill(__func__, stream, in_volume(to), value, box);
}
