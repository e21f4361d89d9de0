// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include "problem.hpp"

namespace {

void call_prepare(const warplab::Arguments& arguments) {
  const auto a = arguments.image<const half>(0);
  prepare(a.height, arguments.image<float>(2).width, a.width);
}

std::function<void()> bind_launch(const warplab::Arguments& arguments) {
  return [=] {
    launch(arguments.image<const half>(0), arguments.image<const half>(1),
           arguments.image<float>(2));
  };
}

}  // namespace

const warplab::Driver warplab_driver{call_prepare, bind_launch};
