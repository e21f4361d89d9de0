#include "report/words/basic_words.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab {

std::string figure(double value) {
  return fmt::format("{:.{}f}", value,
                     value >= 10 || std::abs(value - std::round(value)) < 0.05 ? 0 : 1);
}

std::string duration_text(double microseconds) {
  if (microseconds >= 10'000) return fmt::format("{:.1f} ms", microseconds / 1000);
  return fmt::format("{:.{}f} µs", microseconds, microseconds < 100 ? 1 : 0);
}

std::string array_words(const ArrayName& array) {
  switch (array.kind) {
    case ArrayName::Kind::Global:
      return "`" + array.name + "`";
    case ArrayName::Kind::Shared:
      return "the shared array `" + array.name + "`";
    case ArrayName::Kind::Allocation:
      return "the allocation made at " + file_and_line(array.made_at.file, array.made_at.line);
    case ArrayName::Kind::DeviceHeap:
      return fmt::format("the block from malloc at line {}", array.made_at.line);
    case ArrayName::Kind::RegisteredHost:
      return "the registered host memory";
    case ArrayName::Kind::Local:
      return "a local array";
    case ArrayName::Kind::KernelArguments:
      return "the kernel's arguments";
    case ArrayName::Kind::ReservedShared:
      return "the shared memory that CUDA reserves";
    case ArrayName::Kind::Unknown:
      break;
  }
  return "an allocation";
}

std::string array_field(const ArrayName& array) {
  return array.name.empty() ? array_words(array) : array.name;
}

std::string file_and_line(const std::string& file, int line) {
  return fmt::format("{}:{}", fs::path(file).filename().string(), line);
}

std::string command_text(std::string_view rest) {
  const std::string launcher = environment("WARPLAB_COMMAND");
  return fmt::format("{} {}", launcher.empty() ? "warplab" : launcher, rest);
}

std::string case_words(int number, const std::string& name, int launch) {
  return (launch > 1 ? fmt::format("launch {} of ", launch) : "") +
         (number > 0 ? fmt::format("case {} ({})", number, name)
                     : fmt::format("the case \"{}\"", name));
}

}  // namespace warplab
