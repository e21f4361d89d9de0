// The work that is timed as a lab's floor: a copy, a memset, or transfers over PCIe.
#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "model/protocol/runner_protocol.hpp"
#include "runner/cuda_status.hpp"

namespace warplab {

class FloorWork {
 public:
  explicit FloorWork(const protocol::Request& request)
      : request_(request),
        source_(device_memory(request.size + request.period)),
        target_(device_memory(request.size)) {
    if (request.kind != protocol::RequestKind::TimeTransfer) return;
    void* pinned = nullptr;
    require(cudaMallocHost(&pinned, request.size + request.period));
    pinned_.reset(pinned);
    for (Stream* owner : {&up_, &down_}) {
      cudaStream_t stream = nullptr;
      require(cudaStreamCreate(&stream));
      owner->reset(stream);
    }
  }

  bool serves(const protocol::Request& request) const {
    return request.kind == request_.kind && request.size == request_.size &&
           request.period == request_.period;
  }

  void start() const {
    const size_t bytes = request_.size;
    if (request_.kind == protocol::RequestKind::TimeMemset) {
      require(cudaMemsetAsync(target_.get(), 1, bytes));
    } else if (request_.kind == protocol::RequestKind::TimeCopy) {
      require(cudaMemcpyAsync(target_.get(), source_.get(), bytes, cudaMemcpyDeviceToDevice));
    } else {
      char* const host = static_cast<char*>(pinned_.get());
      require(cudaMemcpyAsync(target_.get(), host, bytes, cudaMemcpyHostToDevice, up_.get()));
      require(cudaMemcpyAsync(host + bytes, source_.get(), request_.period, cudaMemcpyDeviceToHost,
                              down_.get()));
    }
  }

 private:
  using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

  protocol::Request request_;
  DeviceMemory source_;
  DeviceMemory target_;
  std::unique_ptr<void, decltype(&cudaFreeHost)> pinned_{nullptr, cudaFreeHost};
  Stream up_{nullptr, cudaStreamDestroy};
  Stream down_{nullptr, cudaStreamDestroy};
};

}  // namespace warplab
