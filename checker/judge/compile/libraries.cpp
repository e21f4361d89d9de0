#include "judge/compile/libraries.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "judge/compile/nvcc.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

problem::Unsupported first_mention(const std::vector<Source>& files, Feature::Kind kind,
                                   const std::string& name) {
  for (const Source& file : files) {
    const size_t at = file.text.find(name);
    if (at == std::string::npos) continue;
    const auto lines =
        std::count(file.text.begin(), file.text.begin() + static_cast<ptrdiff_t>(at), '\n');
    return {{kind, name}, {file.path, static_cast<int>(lines) + 1}};
  }
  return {{kind, name}};
}

}  // namespace

bool is_nvidia_library(const std::string& name) {
  constexpr std::array kPrefixes{"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn",
                                 "nccl",   "npp",   "nvrtc",  "nvjpeg",   "nvml"};
  const bool of_the_driver = name.size() > 2 && starts_with(name, "cu") &&
                             std::isupper(static_cast<unsigned char>(name[2])) != 0;
  return of_the_driver || std::any_of(kPrefixes.begin(), kPrefixes.end(), [&](const char* prefix) {
           return starts_with(name, prefix);
         });
}

std::optional<problem::Unsupported> find_library_use(const std::string& diagnostics,
                                                     const std::vector<Source>& files) {
  for (const std::string& name : undefined_names(diagnostics)) {
    // A C++ function, which has its parameters in its name, is the user's own.
    if (is_nvidia_library(name) && !contains(name, "("))
      return first_mention(files, Feature::Kind::LibraryCall, replace_all(name, "_v2", ""));
  }
  constexpr std::string_view kFatal = "fatal error: ";
  const size_t start = diagnostics.find(kFatal);
  const size_t end = diagnostics.find(": No such file", start);
  if (end == std::string::npos) return std::nullopt;
  const std::string header = diagnostics.substr(start + kFatal.size(), end - start - kFatal.size());
  if (!is_nvidia_library(header)) return std::nullopt;
  return first_mention(files, Feature::Kind::LibraryHeader, header);
}

}  // namespace warplab
