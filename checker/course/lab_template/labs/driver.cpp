// Calls the student's functions with a case's buffers, in the order that checker.cpp lists them.
#include "runner/driver.hpp"

#include "problem.hpp"

const warplab::Driver warplab_driver{
    [](const warplab::Arguments& arguments) {
      const auto in = arguments.image<const uint8_t>(0);
      prepare(in.width, in.height);
    },
    [](const warplab::Arguments& arguments) -> std::function<void()> {
      return [=] { launch(arguments.image<const uint8_t>(0), arguments.image<uint8_t>(1)); };
    }};
