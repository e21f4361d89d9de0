#include "judge/compile/cache.hpp"

#include <fmt/format.h>
#include <optional>

#include "judge/compile/cache_limit.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The manifest has a line of "HASH PATH" for the product, then one for each header.
std::string manifest_line(const fs::path& file) {
  const std::string hash = fs::is_regular_file(file) ? content_hash(read_file(file)) : "absent";
  return hash + " " + file.string();
}

std::optional<BuildResult> look_up(const fs::path& entry) {
  if (!fs::exists(entry / "manifest") || !fs::exists(entry / "diagnostics")) return std::nullopt;
  std::vector<fs::path> files;
  const std::vector<std::string> lines = split(read_file(entry / "manifest"), '\n');
  if (lines.size() < 2 || lines.back() != "end") return std::nullopt;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    files.emplace_back(lines[i].substr(lines[i].find(' ') + 1));
    if (manifest_line(files.back()) != lines[i]) return std::nullopt;
  }
  return BuildResult{
      files[0], {read_file(entry / "diagnostics")}, {files.begin() + 1, files.end()}};
}

}  // namespace

BuildResult cached_build(const fs::path& cache, const std::string& key,
                         const std::function<BuildResult(const fs::path&)>& build) {
  const fs::path entry = cache / content_hash(key);
  const FileLock lock(entry / "lock");
  mark_as_used(entry);
  if (std::optional<BuildResult> earlier = look_up(entry)) return *earlier;
  trim_cache_now_and_then(cache);

  // A new file each time, since another check may be running the old one.
  const fs::path product = entry / "product";
  fs::remove(product);
  BuildResult built = build(product);
  if (!built.ok()) return built;
  std::string manifest = manifest_line(product) + "\n";
  for (const fs::path& header : built.includes) manifest += manifest_line(header) + "\n";
  write_file(entry / "diagnostics", built.diagnostics.output);
  write_file(entry / "manifest", manifest + "end\n");
  return built;
}

std::string cached_text(const std::string& key, const std::function<std::string()>& work_out) {
  const auto build = [&](const fs::path& product) {
    write_file(product, work_out());
    return BuildResult{product};
  };
  return read_file(cached_build(cache_folder(), key, build).product);
}

std::string file_identity(const fs::path& file) {
  return fmt::format("{} {} {}\n", file.string(), fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

}  // namespace warplab
