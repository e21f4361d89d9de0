// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include "problem.hpp"

namespace {

Video video(const warplab::Arguments& arguments, int buffer) {
  const auto frames = arguments.volume<uint8_t>(buffer);
  return {frames.data, frames.width, frames.height, frames.depth};
}

void call_prepare(const warplab::Arguments& arguments) {
  prepare(video(arguments, 0), video(arguments, 1));
}

std::function<void()> bind_launch(const warplab::Arguments& arguments) {
  return [=] {
    launch(video(arguments, 0), video(arguments, 1));
    cudaDeviceSynchronize();  // the runner looks for errors afterwards
  };
}

}  // namespace

const warplab::Driver warplab_driver{call_prepare, bind_launch};
