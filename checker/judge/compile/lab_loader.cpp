#include "judge/compile/lab_loader.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "judge/compile/nvcc.hpp"
#include "judge/compile/tokens.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

fs::path compile_lab_file(const std::string& lab_name, const char* name, const char* level) {
  const fs::path file = definition_folder(lab_name) / name;
  // Labs include "lab/lab.hpp", which is in model/, and "runner/driver.hpp". A seed must give the
  // same data on every machine, and on Arm the compiler would fuse multiplies with adds.
  const CompileOptions options{
      {"-c", level, "-Xcompiler=-fPIC,-ffp-contract=off"},
      {checker_folder(), checker_folder() / "model", file.parent_path() / "../../common"},
      {"WARPLAB_LAB_NAME=R\"name(" + lab_name + ")name\"", "NDEBUG"}};
  return compile(load_source(file), options).required(file);
}

// An oracle works through millions of values, so it gains from full optimization.
fs::path checker_library(const std::string& lab_name) {
  return link({compile_lab_file(lab_name, "checker.cpp", "-O3")}, {"-shared", "-Wl,--as-needed"})
      .required(definition_folder(lab_name) / "checker.cpp");
}

fs::path compile_driver(const std::string& lab_name) {
  return compile_lab_file(lab_name, "driver.cpp", "-O2");
}

const Lab& load_lab(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, Lab> loaded;
  std::unique_lock lock(mutex);
  if (const auto found = loaded.find(name); found != loaded.end()) return found->second;

  lock.unlock();
  std::array<fs::path, 2> parts;  // the driver is nearly always needed next
  parallel_for(
      2, [&](size_t i) { parts.at(i) = i == 0 ? checker_library(name) : compile_driver(name); });
  lock.lock();

  // The library is never closed, since the lab's functions are in it.
  if (dlopen(parts[0].c_str(), RTLD_NOW) == nullptr)
    throw Error("cannot load the lab {}: {}", name, dlerror());
  return loaded.try_emplace(name, registered_lab(name)).first->second;
}

}  // namespace

const Lab& find_lab(const std::string& word) { return load_lab(find_lab_name(word)); }

std::vector<const Lab*> find_labs(const std::string& word) {
  const std::vector<std::string> names = find_lab_names(word);
  std::vector<const Lab*> labs(names.size());
  parallel_for(
      names.size(), [&](size_t i) { labs[i] = &load_lab(names[i]); }, std::min(core_count(), 4));
  return labs;
}

std::vector<std::reference_wrapper<const Lab>> all_labs() {
  std::vector<std::reference_wrapper<const Lab>> labs;
  for (const Lab* lab : find_labs("all")) labs.emplace_back(*lab);
  return labs;
}

std::string lab_title(const std::string& lab_name) {
  const Source source = load_source(definition_folder(lab_name) / "checker.cpp");
  const std::vector<std::string_view> tokens = tokens_of(source.text);
  for (size_t i = 0; i + 4 < tokens.size(); ++i) {
    const std::string_view text = tokens[i + 3];
    if (tokens[i] == "." && tokens[i + 1] == "title" && tokens[i + 2] == "=" &&
        starts_with(text, "\"") && !contains(text, "\\") && tokens[i + 4] == ";")
      return std::string(text.substr(1, text.size() - 2));
  }
  return load_lab(lab_name).title;
}

fs::path driver_object(const Lab& lab) { return compile_driver(lab.name); }

std::string lab_identity(const Lab& lab) {
  return content_hash(read_file(checker_library(lab.name)) + read_file(driver_object(lab)));
}

}  // namespace warplab
