// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include "problem.hpp"

namespace {

void call_prepare(const warplab::Arguments& arguments) {
  prepare(arguments.array<const int>(1), arguments.length(4), arguments.length(2));
}

std::function<void()> bind_launch(const warplab::Arguments& arguments) {
  return [=] {
    const SparseMatrix a{arguments.length(4),           arguments.length(0),
                         arguments.length(2),           arguments.array<const int>(1),
                         arguments.array<const int>(2), arguments.array<const float>(3)};
    launch(a, arguments.array<const float>(0), arguments.array<float>(4));
  };
}

}  // namespace

const warplab::Driver warplab_driver{call_prepare, bind_launch};
