#include "simulator/runtime/host_lines.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <fstream>
#include <map>

#include "simulator/program/library.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab::sim {
namespace {

struct Frame {
  std::string function;
  SourceLine place;
};

// Innermost first, where calls were inlined.
std::vector<Frame> look_up(const char* return_address) {
  Dl_info info{};
  Dl_info ours{};
  link_map* object = nullptr;
  dladdr(reinterpret_cast<void*>(&look_up), &ours);
  if (dladdr1(return_address, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0 ||
      info.dli_fbase == ours.dli_fbase || contains(object->l_name, ".so.")) {
    return {};
  }
  const std::string file =
      *object->l_name != 0 ? object->l_name : fs::read_symlink("/proc/self/exe").string();
  const uint64_t offset = reinterpret_cast<uint64_t>(return_address) - 1 - object->l_addr;
  std::vector<Frame> lines;
  try {
    const ProcessResult finished =
        run_to_end({{toolchain().addr2line, "-fie", file, fmt::format("{:#x}", offset)}}, 60);
    const std::vector<std::string> answers = split(finished.output, '\n');
    for (size_t i = 0; i + 1 < answers.size(); i += 2) {
      const std::string& line = answers[i + 1];
      const size_t colon = line.rfind(':');
      if (colon == std::string::npos) continue;
      std::error_code ignored;
      lines.push_back({answers[i],
                       {fs::weakly_canonical(line.substr(0, colon), ignored),
                        static_cast<int>(std::strtol(&line[colon + 1], nullptr, 10))}});
    }
  } catch (const Error&) {
    return {};  // a finding with no line is better than none
  }
  return lines;
}

std::string text_at(const SourceLine& place) {
  std::ifstream file(place.file);
  std::string text;
  for (int line = 0; line < place.line; ++line) std::getline(file, text);
  return text;
}

}  // namespace

CallStack CallStack::here() {
  constexpr int kDeepest = 48;
  CallStack stack;
  stack.frames_.resize(kDeepest);
  stack.frames_.resize(backtrace(stack.frames_.data(), kDeepest));
  stack.frames_.shrink_to_fit();
  return stack;
}

SourceLine CallStack::line() const {
  static auto& known = *new std::map<void*, std::vector<Frame>>;  // outlives exit handlers
  // A launch goes through a stub that nvcc writes, and a wrapper that it gives the kernel's line.
  bool in_wrapper = false;
  for (void* address : frames_) {
    const auto [entry, added] = known.try_emplace(address);
    if (added) entry->second = look_up(static_cast<const char*>(address));
    for (const Frame& frame : entry->second) {
      const bool in_stub = contains(frame.function, "__device_stub_");
      if (std::exchange(in_wrapper, in_stub) || in_stub) continue;
      if (frame.place.line > 0 && is_user_file(frame.place.file)) return frame.place;
    }
  }
  return {};
}

ArrayName CallStack::allocation_name() const {
  const SourceLine place = line();
  if (place.file.empty()) return {};
  const std::string text = text_at(place);
  const size_t call =
      text.find("Alloc") != std::string::npos ? text.find("Alloc") : text.find("alloc");
  const size_t start = text.find('&', call);
  if (start < text.find(',', call) && text.find("alloc", start) == std::string::npos) {
    const std::string_view name =
        trim(std::string_view(text).substr(start + 1, text.find_first_of(",)", start) - start - 1));
    if (!name.empty() && name.find_first_of(" (") == std::string::npos)
      return {ArrayName::Kind::Global, std::string(name)};
  }
  return {ArrayName::Kind::Allocation, "", place};
}

}  // namespace warplab::sim
