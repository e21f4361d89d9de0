#include "course/lessons/slides.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/paths.hpp"
#include "support/process.hpp"

namespace warplab {
namespace {

constexpr const char* kMarpPackage = "@marp-team/marp-cli@4";

void require_success(const Command& command, const std::string& what) {
  const ProcessResult finished = run_to_end(command, 600);
  if (!finished.succeeded()) throw Error("{} failed:\n{}", what, finished.output);
}

fs::path find_marp(const StatusCallback& progress) {
  if (const std::optional<fs::path> own = find_program("marp")) return *own;
  const fs::path home = tools_folder() / "marp";
  fs::path marp = home / "node_modules/.bin/marp";
  if (fs::exists(marp)) return marp;
  if (!find_program("npm"))
    throw Error(
        "slides needs Node.js 18 or later. Run this, and try again: sudo apt-get install npm "
        "chromium");
  progress(fmt::format("installing {} into {} with npm", kMarpPackage, display_path(home)));
  require_success({{"npm", "install", "--prefix", home.string(), "--no-audit", "--no-fund",
                    "--ignore-scripts", kMarpPackage}},
                  "installing Marp");
  return marp;
}

}  // namespace

BuiltSlides build_slides(const fs::path& folder, const StatusCallback& progress) {
  const fs::path sources = course_folder() / "slides";
  const std::vector<fs::path> decks = files_in(sources, ".md");
  if (decks.empty()) throw Error("there are no decks in {}", sources.string());
  const fs::path marp = find_marp(progress);
  constexpr std::array kBrowsers{"chromium", "chromium-browser", "google-chrome", "firefox"};
  const bool has_browser = std::any_of(kBrowsers.begin(), kBrowsers.end(), [](const char* name) {
    return find_program(name).has_value();
  });

  BuiltSlides built;
  if (!has_browser)
    built.note = "There are no PDFs, since they need a browser: sudo apt-get install chromium";
  fs::create_directories(folder);
  if (!fs::equivalent(folder, sources))
    fs::copy(sources / "figures", folder / "figures",
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  for (const fs::path& deck : decks) {
    for (const std::string extension : {".html", ".pdf"}) {
      if (extension == ".pdf" && !has_browser) continue;
      const fs::path file = fs::absolute(folder) / deck.stem() += extension;
      progress("building " + display_path(file));
      Command command{{marp.string(), "--no-stdin", "--no-config-file", "--theme-set",
                       (sources / "theme.css").string(), "--output", file.string()}};
      if (extension == ".pdf")
        command.arguments.insert(command.arguments.end(), {"--allow-local-files", "--pdf-notes"});
      command.arguments.push_back(deck.string());
      require_success(command, "Marp");
      built.files.push_back(file);
    }
  }
  return built;
}

}  // namespace warplab
