// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include "problem.hpp"

namespace {

template <class Real>
void call_launch(const warplab::Arguments& arguments) {
  launch(arguments.image<const Peak<Real>>(0), arguments.image<const Limb>(1).data,
         arguments.volume<Real>(2));
}

void call_prepare(const warplab::Arguments& arguments) {
  const auto out = arguments.volume<char>(2);
  prepare(out.depth, out.width);
}

std::function<void()> bind_launch(const warplab::Arguments& arguments) {
  const bool in_double = arguments.settings<bool>();
  return [=] { (in_double ? call_launch<double> : call_launch<float>)(arguments); };
}

}  // namespace

const warplab::Driver warplab_driver{call_prepare, bind_launch};
