#include "instructor/sandbox/view.hpp"

#include <link.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"
#include "support/toolchain.hpp"

namespace warplab {
namespace {

int add_library(dl_phdr_info* library, size_t /*size*/, void* paths) {
  const fs::path file = library->dlpi_name;
  if (file.is_absolute()) static_cast<std::vector<fs::path>*>(paths)->push_back(file);
  return 0;
}

void add_without_secrets(const fs::path& path, const std::vector<fs::path>& secrets,
                         std::set<fs::path>& view) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  if (error || std::count(secrets.begin(), secrets.end(), real) > 0) return;
  if (std::none_of(secrets.begin(), secrets.end(),
                   [&](const fs::path& secret) { return lies_under(secret, real); })) {
    view.insert(path);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    // Mounting a link would show its target, which may be anywhere.
    if (!entry.is_symlink()) add_without_secrets(entry.path(), secrets, view);
  }
}

}  // namespace

bool lies_under(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::vector<fs::path> system_view() {
  std::vector<fs::path> paths{"/usr",
                              "/bin",
                              "/sbin",
                              "/lib",
                              "/lib64",
                              "/etc/ld.so.cache",
                              "/etc/alternatives",
                              toolchain().nvcc,
                              toolchain().libraries()};
  for (const fs::path& folder : toolchain().folders()) paths.push_back(folder);
  for (const std::string& folder : split(environment("LD_LIBRARY_PATH"), ':')) {
    if (starts_with(folder, "/")) paths.emplace_back(folder);
  }
  dl_iterate_phdr(add_library, &paths);
  return paths;
}

std::vector<fs::path> gpu_devices() {
  std::vector<fs::path> devices;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    const std::string name = entry.path().filename();
    if (starts_with(name, "nvidia") || name == "dxg") devices.push_back(entry.path());
  }
  return devices;
}

std::vector<fs::path> without_secrets(const std::vector<fs::path>& wanted,
                                      const std::vector<fs::path>& secrets) {
  std::error_code error;
  std::vector<fs::path> real_secrets;
  for (const fs::path& secret : secrets) {
    if (fs::path real = fs::canonical(secret, error); !error) real_secrets.push_back(real);
  }
  std::set<fs::path> all;
  for (const fs::path& path : wanted) {
    // By both names, since either may be written into a program.
    add_without_secrets((path / "").lexically_normal().parent_path(), real_secrets, all);
    add_without_secrets(fs::canonical(path, error), real_secrets, all);
  }
  std::vector<fs::path> view;
  for (const fs::path& path : all) {
    if (view.empty() || !lies_under(path, view.back())) view.push_back(path);
  }
  return view;
}

}  // namespace warplab
