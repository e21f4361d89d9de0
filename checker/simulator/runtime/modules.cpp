#include "simulator/runtime/modules.hpp"

#include "model/protocol/simulator_environment.hpp"
#include "simulator/host/messages.hpp"
#include "simulator/instructions/families.hpp"
#include "simulator/passes/link_kernel.hpp"
#include "simulator/runtime/context.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warplab::sim {
namespace {

bool is_placed(const ptx::Variable& variable) {
  return !variable.external && (variable.space == "global" || variable.space == "const");
}

}  // namespace

void Modules::add_kernel(const void* host_function, Image& image, const char* name) {
  kernels_.try_emplace(host_function, Kernel{&image, name});
}

void Modules::add_variable(const void* host_variable, Image& image, const char* name) {
  variables_[host_variable] = {&image, name};
}

void Modules::add_managed_variable(void** host_pointer, Image& image, const char* name) {
  managed_[host_pointer] = {&image, name};
}

void Modules::parse(Image& image) {
  try {
    const ptx::FatBinary contents = ptx::read_fat_binary(
        {static_cast<const char*>(image.fat_binary), ptx::fat_binary_size(image.fat_binary)});
    image.module = &library_.add(ptx::parse(contents.text));
    image.resources = contents.resources;
  } catch (const ptx::SyntaxError& error) {
    image.problem = error.what();
    return;
  }
  place_variables(*image.module);
  find_debug_module(image);
}

// The -G build's module has the same kernels. It shares the functions' addresses and the user's
// variables.
void Modules::find_debug_module(Image& image) {
  if (!unclaimed_debug_modules_) {
    unclaimed_debug_modules_.emplace();
    for (const std::string& file : split(environment(kDebugPtxVariable), '\n')) {
      try {
        unclaimed_debug_modules_->push_back(&debug_library_.add(ptx::parse(read_file(file))));
      } catch (const ptx::SyntaxError& error) {
        send_message(note::DebugBuildNotRun{"", {Feature::Kind::UnreadablePtx, error.what()}});
      }
    }
  }
  const auto matches = [&](const LoadedModule* debug_module) {
    return std::all_of(
        image.module->functions.begin(), image.module->functions.end(), [&](const auto& function) {
          return !function.second->is_kernel || debug_module->functions.count(function.first) > 0;
        });
  };
  const auto found =
      std::find_if(unclaimed_debug_modules_->begin(), unclaimed_debug_modules_->end(), matches);
  if (found == unclaimed_debug_modules_->end()) return;
  LoadedModule& debug_module = *(image.debug_module = *found);
  unclaimed_debug_modules_->erase(found);
  for (const auto& [name, address] : image.module->addresses) {
    const bool numbered = contains(name, "$") || starts_with(name, "__unnamed");  // by each build
    if (!numbered && debug_module.functions.count(name) + debug_module.variables.count(name) > 0)
      debug_module.addresses[name] = address;
  }
  place_variables(debug_module);
}

void Modules::place_variables(LoadedModule& module) {
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (!is_placed(variable) || module.addresses.count(variable.name) > 0) continue;
    const Region::Kind ordinary =
        variable.space == "const" ? Region::Kind::Constant : Region::Kind::Variable;
    Region* region =
        memory_.allocate(variable.size, variable.managed ? Region::Kind::Managed : ordinary);
    if (region == nullptr) throw std::bad_alloc();
    region->name = {ArrayName::Kind::Global, readable_name(variable.name)};
    module.addresses[variable.name] = region->base;
  }
}

void Modules::initialise(const Library& library, const LoadedModule& module) {
  for (const ptx::Variable& variable : module.syntax.variables) {
    if (!is_placed(variable)) continue;
    uint8_t* next = memory_.find(module.addresses.at(variable.name), 0)->data;
    for (const ptx::Initial& element : variable.initial) {
      uint64_t value = literal_bits(element.value, Type::named(variable.type).value_or(kU64));
      if (const LoadedModule* home = library.definer(module, element.value.name)) {
        const auto address = home->addresses.find(element.value.name);
        if (address != home->addresses.end()) value += address->second;
      }
      value >>= 8 * std::max(element.byte, 0);
      std::memcpy(next, &value, std::min(variable.element_size, sizeof value));
      next += variable.element_size;
    }
  }
}

void Modules::load() {
  const size_t first = std::exchange(loaded_, images_.size());
  const size_t host_regions = memory_.host_regions().size();
  for (size_t i = first; i < loaded_; ++i) parse(images_[i]);
  if (first < loaded_) {
    std::vector<uint64_t> managed;
    for (size_t i = host_regions; i < memory_.host_regions().size(); ++i)
      managed.push_back(memory_.host_regions()[i]->base);
    recorder_.add({Operation::Kind::LoadModule}, bytes_of(managed.data(), managed.size()));
  }
  for (size_t i = first; i < loaded_; ++i) {
    if (images_[i].debug_module != nullptr) initialise(debug_library_, *images_[i].debug_module);
    if (images_[i].module != nullptr) initialise(library_, *images_[i].module);
  }
  for (const auto& [host_pointer, name] : std::exchange(managed_, {})) {
    const Region* region = find(name);
    if (region == nullptr) continue;
    *host_pointer = region->data;
    variables_[region->data] = name;
  }
}

void Modules::initialise_variables() {
  for (const LoadedModule& module : library_.modules()) {
    for (const ptx::Variable& variable : module.syntax.variables) {
      if (is_placed(variable))
        std::fill_n(memory_.find(module.addresses.at(variable.name), 0)->data, variable.size, 0);
    }
    initialise(library_, module);
  }
}

Region* Modules::find(const Name& name) {
  if (name.image->module == nullptr)
    stop_unsupported(Feature::Kind::UnreadablePtx, name.image->problem);
  const LoadedModule* home = library_.definer(*name.image->module, name.name);
  return home != nullptr ? memory_.find(home->addresses.at(name.name), 0) : nullptr;
}

Region* Modules::variable(const void* host_variable) {
  load();
  const auto found = variables_.find(host_variable);
  return found != variables_.end() ? find(found->second) : nullptr;
}

Kernel* Modules::kernel_named(const std::string& name) {
  if (images_.empty() || images_[0].module == nullptr) return nullptr;
  const auto found = images_[0].module->functions.find(name);
  if (found == images_[0].module->functions.end() || !found->second->is_kernel) return nullptr;
  add_kernel(found->second, images_[0], name.c_str());
  return kernel(found->second);
}

Kernel* Modules::kernel(const void* host_function) {
  load();
  const auto found = kernels_.find(host_function);
  if (found == kernels_.end()) return nullptr;
  Kernel& kernel = found->second;
  if (kernel.program) return &kernel;
  if (kernel.image->module == nullptr)
    stop_unsupported(Feature::Kind::UnreadablePtx, kernel.image->problem);
  const LoadedModule* home = library_.definer(*kernel.image->module, kernel.name);
  if (home == nullptr) return nullptr;
  kernel.program =
      std::make_unique<Program>(link_kernel(library_, *home, *home->functions.at(kernel.name)));
  const LoadedModule* debug_module = kernel.image->debug_module;
  if (debug_module != nullptr && debug_module->functions.count(kernel.name) > 0) {
    kernel.debug_program = std::make_unique<Program>(
        link_kernel(debug_library_, *debug_module, *debug_module->functions.at(kernel.name)));
  }
  kernel.resources = kernel.image->resources[kernel.name];
  return &kernel;
}

}  // namespace warplab::sim
