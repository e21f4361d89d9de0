#include "simulator/host/host_lines.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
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
  bool is_users = place.line > 0 && is_user_file(place.file);
};

// For each return address. The innermost is first, where calls were inlined.
std::map<void*, std::vector<Frame>>& known_frames() {
  static auto& known = *new std::map<void*, std::vector<Frame>>;  // outlives exit handlers
  return known;
}

struct Question {
  void* address;
  uint64_t offset;  // in its file
};

void ask_addr2line(const std::string& file, const std::vector<Question>& questions) {
  Command command{{toolchain().addr2line, "-afie", file}};
  for (const Question& question : questions)
    command.arguments.push_back(fmt::format("{:#x}", question.offset));
  std::vector<std::string> answers;
  try {
    answers = split(run_to_end(command, 60).output, '\n');
  } catch (const Error&) {
    return;  // a finding with no line is better than none
  }
  // Each answer is its address, and then pairs of lines with a function and a place.
  size_t answered = 0;
  for (size_t i = 0; i + 1 < answers.size() && answered <= questions.size(); ++i) {
    if (starts_with(answers[i], "0x")) {
      ++answered;
      continue;
    }
    const std::string& line = answers[i + 1];
    const size_t colon = line.rfind(':');
    if (answered == 0 || colon == std::string::npos) continue;
    std::error_code ignored;
    known_frames()[questions[answered - 1].address].push_back(
        {answers[i++],
         {fs::weakly_canonical(line.substr(0, colon), ignored),
          static_cast<int>(std::strtol(&line[colon + 1], nullptr, 10))}});
  }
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

CallStack CallStack::at_fault(void* instruction) {
  // Every other frame has the address after its instruction.
  CallStack stack = here();
  std::replace(stack.frames_.begin(), stack.frames_.end(), instruction,
               static_cast<void*>(static_cast<char*>(instruction) + 1));
  return stack;
}

void CallStack::look_up(const std::vector<const CallStack*>& stacks) {
  std::map<std::string, std::vector<Question>> by_file;
  for (const CallStack* stack : stacks) {
    for (void* address : stack->frames_) {
      if (!known_frames().try_emplace(address).second) continue;
      Dl_info info{};
      Dl_info ours{};
      link_map* object = nullptr;
      dladdr(reinterpret_cast<void*>(&known_frames), &ours);
      if (dladdr1(address, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0 ||
          info.dli_fbase == ours.dli_fbase || contains(object->l_name, ".so."))
        continue;
      by_file[*object->l_name != 0 ? object->l_name : fs::read_symlink("/proc/self/exe").string()]
          .push_back({address, reinterpret_cast<uint64_t>(address) - 1 - object->l_addr});
    }
  }
  for (const auto& [file, questions] : by_file) ask_addr2line(file, questions);
}

std::string CallStack::text() const { return text_at(line()); }

SourceLine CallStack::line() const {
  look_up({this});
  // A launch goes through a stub that nvcc writes, and a wrapper that it gives the kernel's line.
  bool in_wrapper = false;
  for (void* address : frames_) {
    for (const Frame& frame : known_frames()[address]) {
      const bool in_stub = contains(frame.function, "__device_stub_");
      if (std::exchange(in_wrapper, in_stub) || in_stub) continue;
      if (frame.is_users) return frame.place;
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
