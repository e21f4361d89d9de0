// The kernels and variables that the program's start-up code registers.
#pragma once

#include <deque>
#include <optional>

#include <memory>
#include "simulator/machine/global_memory.hpp"
#include "simulator/program/library.hpp"
#include "simulator/ptx/fat_binary.hpp"
#include "simulator/runtime/recording.hpp"

namespace warplab::sim {

struct Image {
  const void* fat_binary;
  LoadedModule* module = nullptr;
  std::map<std::string, ptx::Resources> resources;
  LoadedModule* debug_module = nullptr;
  std::string problem;  // why it could not be loaded
};

struct Kernel {
  Image* image;
  std::string name;
  std::unique_ptr<Program> program;  // linked when it is first asked for
  std::unique_ptr<Program> debug_program;
  ptx::Resources resources;
  int launches_counted = 0;
  std::optional<int> dynamic_shared_limit;  // as cudaFuncSetAttribute left it
};

class Modules {
 public:
  Modules(GlobalMemory& memory, const Recorder& recorder) : memory_(memory), recorder_(recorder) {}

  Image& add_image(const void* fat_binary) { return images_.emplace_back(Image{fat_binary}); }
  void add_kernel(const void* host_function, Image& image, const char* name);
  void add_variable(const void* host_variable, Image& image, const char* name);
  void add_managed_variable(void** host_pointer, Image& image, const char* name);

  // Parses the images that are new, and places their variables.
  void load();
  void initialise_variables();

  bool has_images() const { return !images_.empty(); }
  // For a replay, in which nothing is registered. Null if the first image has no such kernel.
  Kernel* kernel_named(const std::string& name);

  // Null if nothing was registered at that address.
  Kernel* kernel(const void* host_function);
  Region* variable(const void* host_variable);
  // The -G builds that could be parsed, in the order that kDebugPtxVariable lists them.
  const Library& debug_library() const { return debug_library_; }

 private:
  struct Name {
    Image* image;
    std::string name;
  };

  void parse(Image& image);
  void place_variables(LoadedModule& module);
  void initialise(const Library& library, const LoadedModule& module);
  void find_debug_module(Image& image);
  Region* find(const Name& name);

  GlobalMemory& memory_;
  const Recorder& recorder_;
  Library library_;
  Library debug_library_{kFunctionAddresses + kWindowSize};
  std::optional<std::vector<LoadedModule*>> unclaimed_debug_modules_;
  std::deque<Image> images_;
  size_t loaded_ = 0;
  std::map<const void*, Kernel> kernels_;
  std::map<const void*, Name> variables_;
  std::map<void**, Name> managed_;
};

}  // namespace warplab::sim
