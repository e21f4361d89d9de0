// A lab's driver.cpp turns a case's buffers and settings into calls of the student's functions.
// It is linked with the student's file, and runs in their process.
#pragma once

#include <cstring>
#include <functional>

#include "image.hpp"
#include "model/protocol/runner_protocol.hpp"

namespace warplab {

// Buffers are numbered as in the lab's Case.
class Arguments {
 public:
  explicit Arguments(const protocol::Call& call) : call_(call) {}

  template <class T>
  Volume<T> volume(int buffer) const {
    const protocol::View& view = call_.buffers[buffer];
    return {reinterpret_cast<T*>(view.address), view.width, view.height, view.depth, view.pitch};
  }

  template <class T>
  Image<T> image(int buffer) const {
    const Volume<T> whole = volume<T>(buffer);
    return {whole.data, whole.width, whole.height, whole.pitch};
  }

  // A flat array, or a single value.
  template <class T>
  T* array(int buffer) const {
    return reinterpret_cast<T*>(call_.buffers[buffer].address);
  }
  int length(int buffer) const {
    return call_.buffers[buffer].width * call_.buffers[buffer].height;
  }
  template <class T>
  T settings() const {
    static_assert(sizeof(T) <= protocol::kMaxSettings);
    T value{};
    std::memcpy(&value, call_.settings, sizeof value);
    return value;
  }

 private:
  protocol::Call call_;
};

struct Driver {
  void (*prepare)(const Arguments&);
  // Does any untimed set-up for one run, and gives the call that is timed.
  std::function<void()> (*bind)(const Arguments&);
};

}  // namespace warplab

extern "C" const warplab::Driver warplab_driver;
