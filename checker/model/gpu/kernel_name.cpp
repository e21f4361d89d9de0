#include "model/gpu/kernel_name.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string_view>

namespace warplab {

std::string readable_name(const std::string& mangled) {
  const size_t start = mangled.find("_Z");  // separate compilation puts a prefix on static names
  if (start == std::string::npos) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(mangled.c_str() + start, nullptr, nullptr, nullptr), std::free);
  if (!demangled) return mangled;
  std::string name;
  int angles = 0;
  int parentheses = 0;
  for (const char c : std::string_view(demangled.get())) {
    if (angles == 0 && (c == '(' || c == ')')) {
      parentheses += c == '(' ? 1 : -1;
    } else if (parentheses == 0) {
      angles += (c == '<' ? 1 : 0) - (c == '>' ? 1 : 0);
      name += c;
      if (angles == 0 && (c == ':' || c == ' ')) name.clear();
    }
  }
  return name;
}

}  // namespace warplab
