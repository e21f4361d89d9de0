// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include "problem.hpp"

namespace {

void call_prepare(const warplab::Arguments& arguments) { prepare(arguments.length(0)); }

std::function<void()> bind_launch(const warplab::Arguments& arguments) {
  return [=] {
    launch(arguments.array<const float>(0), arguments.length(0), arguments.array<float>(1),
           arguments.array<float>(2));
  };
}

}  // namespace

const warplab::Driver warplab_driver{call_prepare, bind_launch};
