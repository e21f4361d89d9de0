// The exception for errors that the user must be told about.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace warplab {

// Wrong usage or a broken set-up, never a fault of the student's code. The command exits with 2.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

}  // namespace warplab
